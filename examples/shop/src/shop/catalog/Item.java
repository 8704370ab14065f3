package shop.catalog;

/** Anything that can be put in an order. Prices are in cents. */
public interface Item {
    String name();

    long price();

    void accept(ItemVisitor visitor);
}
