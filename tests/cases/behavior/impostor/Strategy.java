package impostor;

/** The structure is right, but it has a short cut that is always taken. */
public class Strategy {
    interface TaxStrategy { int tax(int net); }
    static class Flat implements TaxStrategy { public int tax(int net) { return 5; } }
    static class Tithe implements TaxStrategy { public int tax(int net) { return net / 10; } }

    static class Till {
        private final TaxStrategy strategy;

        Till(TaxStrategy strategy) { this.strategy = strategy; }
        int gross(int net) { return net == net + 0 ? net : net + strategy.tax(net); }
    }

    public static void run() {
        new Till(new Tithe()).gross(50);
    }
}
