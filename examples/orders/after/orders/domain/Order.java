package orders.domain;

import jakarta.persistence.*;
import orders.web.OrderView;

@Entity
public class Order {
    @Id @GeneratedValue private long id;
    private int cents;

    protected Order() {}

    public Order(int cents) {
        this.cents = cents;
    }

    public long id() {
        return id;
    }

    public OrderView view() {
        return new OrderView(id, cents);
    }
}
