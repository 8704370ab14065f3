package shop.order;

import java.util.ArrayList;
import java.util.List;
import shop.payment.PaymentGateway;

public class Checkout {
    private final PaymentGateway gateway;
    private final Discount discount;
    private final List<OrderListener> listeners = new ArrayList<>();

    public Checkout(PaymentGateway gateway, Discount discount) {
        this.gateway = gateway;
        this.discount = discount;
    }

    public void addListener(OrderListener listener) {
        listeners.add(listener);
    }

    public void removeListener(OrderListener listener) {
        listeners.remove(listener);
    }

    public boolean place(Order order) {
        long subtotal = order.subtotal();
        if (!gateway.charge(order.customer(), subtotal - discount.off(subtotal))) {
            return false;
        }
        for (OrderListener listener : listeners) {
            listener.orderPlaced(order);
        }
        return true;
    }
}
