package shop;

public class Price {
    long net() {
        return 1000;
    }

    public long gross() { return this.net() * 120 / 100; }
}
