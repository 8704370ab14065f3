package shop.shipping;

public class MailWarehouse extends Warehouse {
    @Override
    protected Shipment createShipment(int order, int grams) {
        return new Parcel(order, grams);
    }
}
