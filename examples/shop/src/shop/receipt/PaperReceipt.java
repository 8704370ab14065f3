package shop.receipt;

import shop.order.Order;

public class PaperReceipt extends Receipt {
    @Override
    protected String heading(Order order) {
        return "Order " + order.number() + "\n";
    }

    @Override
    protected String line(String name, long cents) {
        return String.format("  %-14s%4d.%02d\n", name, cents / 100, cents % 100);
    }
}
