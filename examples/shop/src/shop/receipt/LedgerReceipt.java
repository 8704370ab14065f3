package shop.receipt;

import shop.order.Order;

public class LedgerReceipt extends Receipt {
    @Override
    protected String heading(Order order) {
        return "order\t" + order.number() + "\n";
    }

    @Override
    protected String line(String name, long cents) {
        return name + "\t" + cents + "\n";
    }
}
