package orders.service;

final class Taxes {
    private static final Taxes INSTANCE = new Taxes();
    private int percent = 20;

    private Taxes() {}

    static Taxes get() {
        return INSTANCE;
    }

    int on(int cents) {
        return cents * percent / 100;
    }
}
