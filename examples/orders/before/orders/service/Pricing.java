package orders.service;

interface Pricing {
    int price(int cents);
}
