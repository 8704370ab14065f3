package shop.payment;

import java.io.PrintStream;

public class AuditedGateway extends GatewayWrapper {
    private final PrintStream log;

    public AuditedGateway(PaymentGateway inner, PrintStream log) {
        super(inner);
        this.log = log;
    }

    @Override
    public boolean charge(String customer, long cents) {
        boolean paid = super.charge(customer, cents);
        log.println((paid ? "charged " : "declined ") + customer + " " + cents);
        return paid;
    }
}
