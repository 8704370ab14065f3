package q;

public class Base {
    public static final int SMALL = 3;
    public static int shared;
    protected int guarded;
    int hidden;

    public static class Shared { public static void hello() {} }
    private static class Secret { static void tell() {} }
    public class Part<T> { public T get() { return null; } }

    public Base() {}
    protected Base(String name) {}
    Base(CharSequence name) {}

    public void pick(Object value) {}
    void pick(String value) {}
    protected void pick(Integer value) {}
    private void pick(Long value) {}
    void local() {}
    public static void util(int value) {}
    public static void util(String value) {}
}
