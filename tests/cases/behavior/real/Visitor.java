package real;

public class Visitor {
    interface PartVisitor {
        void visit(Wheel wheel);
        void visit(Engine engine);
    }

    interface Part { void accept(PartVisitor visitor); }

    static class Wheel implements Part {
        public void accept(PartVisitor visitor) { visitor.visit(this); }
    }

    static class Engine implements Part {
        public void accept(PartVisitor visitor) { visitor.visit(this); }
    }

    static class Inspector implements PartVisitor {
        public void visit(Wheel wheel) {}
        public void visit(Engine engine) {}
    }

    public static void run() {
        for (Part part : new Part[] {new Wheel(), new Engine()}) {
            part.accept(new Inspector());
        }
    }
}
