package real;

public class Builder {
    static class Pizza {
        Pizza(int size, boolean cheese) {}
    }

    static class PizzaBuilder {
        private int size;
        private boolean cheese;

        PizzaBuilder size(int size) { this.size = size; return this; }
        PizzaBuilder cheese(boolean cheese) { this.cheese = cheese; return this; }
        Pizza build() { return new Pizza(size, cheese); }
    }

    public static void run() {
        PizzaBuilder builder = new PizzaBuilder();
        builder.size(30).cheese(true).build();
    }
}
