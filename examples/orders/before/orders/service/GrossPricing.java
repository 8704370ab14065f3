package orders.service;

import org.springframework.context.annotation.Primary;
import org.springframework.stereotype.Component;

@Primary
@Component
class GrossPricing implements Pricing {
    public int price(int cents) {
        return cents + Taxes.get().on(cents);
    }
}
