package shop.order;

import java.util.List;
import shop.catalog.Item;

public record Order(int number, String customer, List<Item> items) {
    public long subtotal() {
        return items.stream().mapToLong(Item::price).sum();
    }
}
