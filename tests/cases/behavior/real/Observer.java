package real;

public class Observer {
    interface PriceListener { void changed(int price); }
    static class Display implements PriceListener { public void changed(int price) {} }

    static class Ticker {
        private final java.util.List<PriceListener> listeners = new java.util.ArrayList<>();

        void addListener(PriceListener listener) { listeners.add(listener); }

        void announce(int price) {
            for (PriceListener listener : listeners) {
                listener.changed(price);
            }
        }
    }

    public static void run() {
        Ticker ticker = new Ticker();
        ticker.addListener(new Display());
        ticker.announce(3);
    }
}
