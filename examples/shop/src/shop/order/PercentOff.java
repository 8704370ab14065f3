package shop.order;

public class PercentOff implements Discount {
    private final int percent;

    public PercentOff(int percent) {
        this.percent = percent;
    }

    @Override
    public long off(long subtotal) {
        return subtotal * percent / 100;
    }
}
