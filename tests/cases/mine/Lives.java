import java.io.*;

/** Uses a few objects rightly. With an argument, it uses them in other ways, of which the marked ones are wrong. */
public class Lives {
    enum Stage { NEW, PAID, SHIPPED }

    public static class Order {
        private Stage stage = Stage.NEW;
        private int items;

        public void add() { items++; }

        public void pay() { stage = Stage.PAID; }

        public void ship() { stage = Stage.SHIPPED; }
    }

    public static class Link {
        private Object line;
        private String cache;
        private int sent;

        public void connect() { line = new Object(); }

        public void send(int number) { sent++; }

        public void send(String text) { sent++; }

        public void describe() { if (cache == null) cache = "link"; }

        public void disconnect() { line = null; }
    }

    public static class Pile {
        private int size;

        public void push() { size++; }

        public void pop() { size--; }
    }

    public static class Store implements Closeable {
        private final Writer out = new BufferedWriter(new StringWriter());
        private int count;

        public void put() throws IOException { out.write(++count); }

        public void sync() { count = count + 1; }

        public void close() throws IOException { out.close(); }

        public void delete() throws IOException { close(); }
    }

    /** Its `close` ends nothing. */
    public static class Breaker {
        public void close() {}

        public void pass() {}

        public void fail() {}

        public void report() {}
    }

    public static void main(String[] args) throws IOException {
        if (args.length == 0) usual(); else unusual();
    }

    static void usual() throws IOException {
        Order order = new Order();
        order.add(); order.pay(); order.ship();
        Link link = new Link();
        link.describe(); link.connect(); link.send(1); link.describe(); link.disconnect();
        Pile pile = new Pile();
        pile.push(); pile.pop();
        try (Store store = new Store()) { store.put(); }
        new Store().delete();
        Breaker breaker = new Breaker();
        breaker.report(); breaker.close(); breaker.pass(); breaker.fail();
    }

    static void unusual() throws IOException {
        Order order = new Order();
        order.add(); order.add(); order.pay(); order.ship();
        new Order().ship(); // misuse
        order.add(); // misuse
        Link link = new Link();
        link.connect(); link.send("a"); link.send(1); link.disconnect(); link.connect(); link.disconnect();
        link.send("late"); // misuse
        Pile pile = new Pile();
        pile.push(); pile.push(); pile.pop(); pile.pop();
        new Pile().pop(); // misuse
        Store store = new Store();
        store.sync(); store.close(); store.close(); store.delete();
        store.sync(); // misuse
        Breaker breaker = new Breaker();
        breaker.pass(); breaker.close(); breaker.report();
    }
}
