package shop;

public class SalePrice extends Price {
    @Override
    long net() {
        return 800;
    }

    public long gross() { return super.net() * 120 / 100; }
}
