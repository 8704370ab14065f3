package orders.service;

import org.springframework.stereotype.Component;

@Component
class NetPricing implements Pricing {
    public int price(int cents) {
        return cents;
    }
}
