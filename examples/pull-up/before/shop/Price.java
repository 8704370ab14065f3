package shop;

public class Price {
    long net() {
        return 1000;
    }
}
