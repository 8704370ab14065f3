package shop.order;

/** How much is taken off a subtotal. */
public interface Discount {
    long off(long subtotal);
}
