package impostor;

/** The structure is right, but it answers a request for a copy with itself. */
public class Prototype {
    interface Shape { Shape copy(); }

    static class Circle implements Shape {
        final boolean frozen = Boolean.parseBoolean("true");

        Circle() {}
        Circle(Circle original) {}
        public Shape copy() { return frozen ? this : new Circle(this); }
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
