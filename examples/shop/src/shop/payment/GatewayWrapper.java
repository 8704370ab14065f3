package shop.payment;

public abstract class GatewayWrapper implements PaymentGateway {
    private final PaymentGateway inner;

    protected GatewayWrapper(PaymentGateway inner) {
        this.inner = inner;
    }

    @Override
    public boolean charge(String customer, long cents) {
        return inner.charge(customer, cents);
    }

    @Override
    public void refund(String customer, long cents) {
        inner.refund(customer, cents);
    }
}
