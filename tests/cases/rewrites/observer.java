import java.util.*;

interface PriceListener { void priceChanged(String name, int price); }
class Ticker implements PriceListener { public void priceChanged(String name, int price) { System.out.println(price); } }
class Stock {
    private final List<PriceListener> listeners = new ArrayList<>();
    private final String name = "ACME";
    private int price;
    void addListener(PriceListener listener) { listeners.add(listener); }
    void removeListener(PriceListener listener) { listeners.remove(listener); }
    void setPrice(int price) { this.price = price; announce(); }
    private void announce() { for (PriceListener listener : listeners) listener.priceChanged(name, price); }
}
class Market { void open(Stock stock) { stock.addListener(new Ticker()); stock.setPrice(3); } }
