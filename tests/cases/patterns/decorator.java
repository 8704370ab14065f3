import java.util.*;

interface Source { int read(); void close(); } // $ component
class Disk implements Source { public int read() { return 0; } public void close() {} } // $ concrete_component
abstract class SourceFilter implements Source { // $ decorator variant:field
    private Source inner; // $ wrapped
    SourceFilter(Source inner) { wrap(Objects.requireNonNull(inner)); }
    private void wrap(Source source) { inner = source; }
    Source inner() { return inner; }
    public int read() { return inner().read(); } // $ operation
    public void close() { inner.close(); } // $ operation
}
class Counting extends SourceFilter { // $ concrete_decorator
    private int reads;
    Counting(Source inner) { super(inner); }
    public int read() { reads++; return inner().read(); }
}

// The component is the JDK's.
class Timed implements Runnable { // $ decorator
    private final Runnable task;
    Timed(Runnable task) { this.task = checked(task); }
    static <T> T checked(T value) { if (value == null) throw new NullPointerException(); return value; }
    public void run() { System.nanoTime(); task.run(); }
}

interface Store<T> { void put(T value); int size(); } // $ component
abstract class ForwardingStore<T> implements Store<T> { // $ decorator variant:abstract-accessor
    protected abstract Store<T> delegate();
    public void put(T value) { delegate().put(value); }
    public int size() { return delegate().size(); }
}
class Trimming implements Store<String> { // $ decorator
    @jakarta.inject.Inject Store<String> store;
    public void put(String value) { store.put(value.trim()); }
    public int size() { return store.size(); }
}

// The twins: each of these has a decorator's shape.
class SourceProxy implements Source { // $ weak:decorator proxy.proxy
    private final Source source;
    private boolean allowed;
    SourceProxy(Source source) { this.source = source; }
    public int read() { if (!allowed) throw new IllegalStateException(); return source.read(); }
    public void close() { if (allowed) source.close(); }
}
class Fallback implements Source { // $ weak:decorator
    private Source next;
    void then(Source source) { next = source; }
    public int read() { return next == null ? -1 : next.read(); }
    public void close() { if (next != null) next.close(); }
}
class Twice implements Source { // $ decorator
    private final Source source;
    private boolean skips;
    Twice(Source source) { this.source = source; }
    public int read() { if (skips) source.read(); return source.read(); }
    public void close() { source.close(); }
}
record Upper(Iterator<String> words) implements Iterator<String> { // $ weak:decorator
    public boolean hasNext() { return words.hasNext(); }
    public String next() { return words.next().toUpperCase(); }
}

class Tasks {
    static Runnable logged(Runnable task) {
        return new Runnable() { // $ decorator variant:captured
            public void run() { System.out.println(); task.run(); }
        };
    }
}

class Tally extends java.io.FilterInputStream { // $ decorator variant:library-base
    long bytes;
    Tally(java.io.InputStream in) { super(in); }
    public int read() throws java.io.IOException { bytes++; return in.read(); }
}
