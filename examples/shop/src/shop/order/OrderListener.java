package shop.order;

public interface OrderListener {
    void orderPlaced(Order order);
}
