import java.util.*;

class Fixture { // $ abstract_class variant:hook
    void run() { setUp(); System.out.println(); tearDown(); } // $ template_method
    protected void setUp() { System.out.println(); } // $ primitive_operation
    void tearDown() {} // $ primitive_operation
}
class Database extends Fixture { // $ concrete_class
    protected void setUp() {}
    void tearDown() {}
}

interface Exporter { // $ abstract_class variant:default-method
    default void export(String[] rows) { begin(); for (String row : rows) write(row); }
    void begin();
    void write(String row);
}

abstract class Loader { // $ abstract_class
    private Object loaded;
    Object load() { if (loaded == null) loaded = read(); return loaded; }
    protected abstract Object read();
}
class FileLoader extends Loader {
    protected Object read() { String name = "a"; name += ".txt"; return name; }
}

// The step is the JDK's.
abstract class Sorted implements Comparator<String> { // $ weak:abstract_class
    String first(String one, String other) { return compare(one, other) < 0 ? one : other; }
}

// Subclasses supply a value, not a step.
abstract class Animal { // $ weak:abstract_class
    abstract String name();
    String greeting() { return "I am " + name(); }
}

// An overload that fills in an argument has no outline.
abstract class Printer {
    void print() { print(""); }
    abstract void print(String text);
}

// An optional step refuses by default.
abstract class Shelf { // $ abstract_class
    boolean append(String book) { insert(size(), book); return true; }
    void insert(int index, String book) { throw new UnsupportedOperationException(); }
    abstract int size();
}
abstract class OpenShelf extends Shelf { void insert(int index, String book) {} }

interface Selection { // $ weak:abstract_class
    boolean has(int index);
    default int first() { int index = 0; while (!has(index)) index++; return index; }
}

abstract class Crawl { // $ abstract_class variant:hook
    final void over(String[] pages) { for (String page : pages) met(page); done(); }
    protected void met(String page) {}
    protected void done() {}
}

interface Sink { // Its default method makes another sink, and takes no step.
    void take(String item);
    default Sink then(Sink next) { java.util.Objects.requireNonNull(next); return item -> { take(item); next.take(item); }; }
}
