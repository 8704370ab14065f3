package shop.payment;

public interface PaymentGateway {
    boolean charge(String customer, long cents);

    void refund(String customer, long cents);
}
