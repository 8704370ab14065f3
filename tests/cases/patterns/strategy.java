import java.util.*;

interface Attack { void strike(String foe); } // $ strategy algorithm variant:held variant:lambda
class Melee implements Attack { public void strike(String foe) {} } // $ concrete_strategy
class Slayer { // $ context no:state no:command
    private Attack attack;
    void arm(Attack chosen) { attack = chosen; }
    void fight() { attack.strike("dragon"); } // $ request
}
class Story { void tell(Slayer slayer) { slayer.arm(foe -> {}); } } // $ concrete_strategy

interface Codec { byte[] pack(byte[] data); } // $ strategy variant:chosen variant:keyed variant:parameter
class Plain implements Codec { public byte[] pack(byte[] data) { return data; } }
class Zip implements Codec { public byte[] pack(byte[] data) { return null; } }
class Archive { // $ context
    private final Codec codec;
    Archive(boolean small) { codec = small ? new Zip() : new Plain(); }
    byte[] save(byte[] data) { return codec.pack(data); }
}
class Server { // $ context
    private final Map<String, Codec> codecs = new HashMap<>();
    byte[] send(String kind, byte[] data) { return codecs.get(kind).pack(data); }
}
class Backup { // $ context
    byte[] copy(byte[] data, Codec codec) { return codec.pack(data); }
}

class Heap { // $ context
    private Comparator<String> order;
    void orderBy(Comparator<String> order) { this.order = order; }
    boolean above(String one, String other) { return order.compare(one, other) < 0; }
}

interface RetryPolicy { boolean again(int tries); } // $ strategy
record Client(RetryPolicy policy) { boolean failed() { return policy.again(1); } }

// Injected, but not algorithms.
interface Settings { int size(); } // $ weak:strategy
interface DoneListener { void done(String result); } // $ weak:strategy
interface Repository { // $ weak:strategy
    void a(int key); void b(); void c(); void d(); void e(); void f(); void g(); void h(); void i();
}
record Service(Settings settings, DoneListener listener, Repository repository) {
    void run() { repository.a(settings.size()); listener.done(""); }
}

// A way back to an owner, a model, and a command.
interface Tabs { int next(int column); } // $ weak:strategy
class Ruler { int place(Tabs tabs) { return tabs.next(0); } }
class View {}
class Paragraph extends View implements Tabs {
    public int next(int column) { return column; }
    void layOut(Ruler ruler) { ruler.place(this); }
}
interface RowListener extends EventListener {}
interface Rows { String row(int index); void listen(RowListener listener); } // $ weak:strategy
interface Job { void work(); } // $ weak:strategy
record Table(Rows rows, Job job) { void show() { rows.row(0); job.work(); } }

abstract class Key { // $ weak:strategy
    int number;
    abstract boolean allows(Object value);
}
class Hints { boolean set(Key key, Object value) { return key.allows(value); } }

interface Sink { void size(int size); void colour(int rgb); void row(int[] row); void done(int status); } // $ weak:strategy
class Source {
    private Sink sink;
    void connect(Sink given) { sink = given; }
    void produce() { sink.size(1); sink.colour(0); sink.row(null); sink.done(0); }
}
