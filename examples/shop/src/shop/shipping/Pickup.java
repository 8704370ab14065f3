package shop.shipping;

record Pickup(int order) implements Shipment {
    @Override
    public String label() {
        return "shelf " + order % 20 + " at the counter";
    }
}
