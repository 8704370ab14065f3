package shop.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;

public final class Catalog {
    private static Catalog instance;

    private final Map<String, Item> bySku = new HashMap<>();

    private Catalog() {}

    public static synchronized Catalog instance() {
        if (instance == null) {
            instance = new Catalog();
        }
        return instance;
    }

    public void list(String sku, Item item) {
        bySku.put(sku, item);
    }

    public Item find(String sku) {
        Item item = bySku.get(sku);
        if (item == null) {
            throw new NoSuchElementException(sku);
        }
        return item;
    }
}
