package shop.receipt;

import shop.catalog.Item;
import shop.order.Order;

public abstract class Receipt {
    public final String print(Order order) {
        StringBuilder text = new StringBuilder(heading(order));
        for (Item item : order.items()) {
            text.append(line(item.name(), item.price()));
        }
        return text.append(line("Subtotal", order.subtotal())).toString();
    }

    protected abstract String heading(Order order);

    protected abstract String line(String name, long cents);
}
