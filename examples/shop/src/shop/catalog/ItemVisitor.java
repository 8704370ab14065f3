package shop.catalog;

public interface ItemVisitor {
    void visitProduct(Product product);

    void visitGiftCard(GiftCard card);
}
