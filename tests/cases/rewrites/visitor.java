import java.util.*;

interface Inspector { void visit(Wheel wheel); void visit(Engine engine); }
interface Part { void accept(Inspector inspector); }
class Wheel implements Part { public void accept(Inspector inspector) { inspector.visit(this); } }
class Engine implements Part { public void accept(Inspector inspector) { inspector.visit(this); } }
class Car {
    private final List<Part> parts = new ArrayList<>();
    void inspect(Inspector inspector) { for (Part part : parts) part.accept(inspector); }
}
class Mechanic implements Inspector {
    public void visit(Wheel wheel) { System.out.println("kick"); }
    public void visit(Engine engine) { System.out.println("start"); }
}
