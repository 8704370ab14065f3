package shop;

public class SalePrice extends Price {
    @Override
    long net() {
        return 800;
    }
}
