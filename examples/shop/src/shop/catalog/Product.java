package shop.catalog;

public record Product(String name, long price, int grams) implements Item {
    @Override
    public void accept(ItemVisitor visitor) {
        visitor.visitProduct(this);
    }
}
