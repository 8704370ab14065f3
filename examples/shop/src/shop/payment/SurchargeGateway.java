package shop.payment;

public class SurchargeGateway extends GatewayWrapper {
    private final long fee;

    public SurchargeGateway(PaymentGateway inner, long fee) {
        super(inner);
        this.fee = fee;
    }

    @Override
    public boolean charge(String customer, long cents) {
        return super.charge(customer, cents + fee);
    }
}
