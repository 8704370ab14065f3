package shop.catalog;

public record GiftCard(long price) implements Item {
    @Override
    public String name() {
        return "Gift card";
    }

    @Override
    public void accept(ItemVisitor visitor) {
        visitor.visitGiftCard(this);
    }
}
