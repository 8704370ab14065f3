package orders.service;

final class Taxes {
    private int percent = 20;

    private Taxes() {}

    static Taxes get() {
        return new Taxes();
    }

    int on(int cents) {
        return cents * percent / 100;
    }
}
