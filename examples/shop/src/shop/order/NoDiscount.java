package shop.order;

/** Spares the checkout a test for null. */
public final class NoDiscount implements Discount {
    @Override
    public long off(long subtotal) {
        return 0;
    }
}
