package shop.shipping;

import shop.catalog.GiftCard;
import shop.catalog.ItemVisitor;
import shop.catalog.Product;

/** Adds up the weight of what it is shown. */
class Scale implements ItemVisitor {
    private static final int ENVELOPE_GRAMS = 15;

    private int grams;

    @Override
    public void visitProduct(Product product) {
        grams += product.grams();
    }

    @Override
    public void visitGiftCard(GiftCard card) {
        grams += ENVELOPE_GRAMS;
    }

    int grams() {
        return grams;
    }
}
