package real;

public class Prototype {
    interface Shape { Shape copy(); }

    static class Circle implements Shape {
        Circle() {}
        Circle(Circle original) {}
        public Shape copy() { return new Circle(this); }
    }

    static class Stamp {
        private final Shape prototype;

        Stamp(Shape prototype) { this.prototype = prototype; }
        Shape stamp() { return prototype.copy(); }
    }

    public static void run() {
        new Stamp(new Circle()).stamp();
    }
}
