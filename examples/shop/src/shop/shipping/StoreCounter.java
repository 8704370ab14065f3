package shop.shipping;

public class StoreCounter extends Warehouse {
    @Override
    protected Shipment createShipment(int order, int grams) {
        return new Pickup(order);
    }
}
