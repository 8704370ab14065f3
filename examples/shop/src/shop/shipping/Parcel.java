package shop.shipping;

record Parcel(int order, int grams) implements Shipment {
    @Override
    public String label() {
        return "parcel for order " + order + ", " + grams + " g";
    }
}
