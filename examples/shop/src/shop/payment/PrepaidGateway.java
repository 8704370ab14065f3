package shop.payment;

import java.util.HashMap;
import java.util.Map;

/** Pays from what customers have deposited. */
public class PrepaidGateway implements PaymentGateway {
    private final Map<String, Long> balances = new HashMap<>();

    public void deposit(String customer, long cents) {
        balances.merge(customer, cents, Long::sum);
    }

    @Override
    public boolean charge(String customer, long cents) {
        long balance = balances.getOrDefault(customer, 0L);
        if (balance < cents) {
            return false;
        }
        balances.put(customer, balance - cents);
        return true;
    }

    @Override
    public void refund(String customer, long cents) {
        deposit(customer, cents);
    }
}
