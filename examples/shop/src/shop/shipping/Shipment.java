package shop.shipping;

public interface Shipment {
    String label();
}
