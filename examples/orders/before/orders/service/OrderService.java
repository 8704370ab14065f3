package orders.service;

import orders.domain.Order;
import orders.domain.OrderRepository;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class OrderService {
    private final OrderRepository orders;
    private final Pricing pricing;

    OrderService(OrderRepository orders, Pricing pricing) {
        this.orders = orders;
        this.pricing = pricing;
    }

    public Order find(long id) {
        return orders.findById(id).orElseThrow();
    }

    public long place(int cents) {
        return store(new Order(pricing.price(cents)));
    }

    @Transactional
    public long store(Order order) {
        orders.save(order);
        return order.id();
    }
}
