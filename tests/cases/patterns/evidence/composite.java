import java.util.*;

class Employee { // $ weak:composite weak:component
    private final List<Employee> staff = new ArrayList<>();
    void hire(Employee employee) { staff.add(employee); }
}

interface Codec { void reset(); } // $ weak:component
class Codecs implements Codec { // $ weak:composite
    private final Map<String, Codec> byName = new HashMap<>();
    public void reset() { byName.values().forEach(Codec::reset); }
}

interface Term { int value(); } // $ weak:component
record Sum(Term left, Term right) implements Term { public int value() { return left.value() + right.value(); } } // $ weak:composite

record Batch(List<Runnable> tasks) implements Runnable { public void run() { tasks.forEach(Runnable::run); } } // $ weak:composite
