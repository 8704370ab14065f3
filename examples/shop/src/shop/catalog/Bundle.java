package shop.catalog;

import java.util.ArrayList;
import java.util.List;

/** Items that are sold as one. */
public class Bundle implements Item {
    private final String name;
    private final List<Item> parts = new ArrayList<>();

    public Bundle(String name) {
        this.name = name;
    }

    public void add(Item part) {
        parts.add(part);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long price() {
        long sum = 0;
        for (Item part : parts) {
            sum += part.price();
        }
        return sum;
    }

    @Override
    public void accept(ItemVisitor visitor) {
        for (Item part : parts) {
            part.accept(visitor);
        }
    }
}
