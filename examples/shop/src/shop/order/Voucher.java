package shop.order;

public class Voucher implements Discount {
    private final long value;

    public Voucher(long value) {
        this.value = value;
    }

    @Override
    public long off(long subtotal) {
        return Math.min(value, subtotal);
    }
}
