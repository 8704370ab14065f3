package shop.shipping;

import java.util.ArrayList;
import java.util.List;
import shop.catalog.Item;
import shop.order.Order;
import shop.order.OrderListener;

public abstract class Warehouse implements OrderListener {
    private final List<String> labels = new ArrayList<>();

    protected abstract Shipment createShipment(int order, int grams);

    @Override
    public void orderPlaced(Order order) {
        Scale scale = new Scale();
        for (Item item : order.items()) {
            item.accept(scale);
        }
        labels.add(createShipment(order.number(), scale.grams()).label());
    }

    public List<String> labels() {
        return List.copyOf(labels);
    }
}
