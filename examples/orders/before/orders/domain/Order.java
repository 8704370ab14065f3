package orders.domain;

import jakarta.persistence.*;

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
}
