import java.beans.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.Consumer;

interface Raw { void changed(); } // $ observer update
class Model { // $ subject variant:collection
    private final Vector watchers = new Vector(); // $ observers
    void watch(Raw watcher) { keep(watcher); } // $ attach
    private void keep(Raw watcher) { watchers.addElement(watcher); } // $ attach
    void forget(Raw watcher) { watchers.removeElement(watcher); } // $ detach
    void fire() { // $ notify
        Vector copy = (Vector) watchers.clone();
        for (Iterator each = copy.iterator(); each.hasNext();) ((Raw) each.next()).changed();
    }
}
class Table extends Model {} // $ concrete_subject
class View { void show(Model model) { model.watch(() -> {}); } } // $ concrete_observer
class Chart implements Raw { // $ concrete_observer
    Chart(Model model) { model.watch(this); }
    public void changed() {}
}

class Alarm { // $ subject
    private Raw[] watchers = {};
    void watch(Raw watcher) {
        Raw[] more = new Raw[watchers.length + 1];
        more[watchers.length] = watcher;
        watchers = more;
    }
    void ring() { for (Raw watcher : watchers) watcher.changed(); }
}

class Cache { // $ subject
    private final List<WeakReference<Raw>> watchers = new ArrayList<>();
    void watch(Raw watcher) { watchers.add(new WeakReference<>(watcher)); }
    void clear() { for (WeakReference<Raw> watcher : watchers) watcher.get().changed(); }
}

class Ticker { // $ subject
    private final List<Consumer<String>> readers = new ArrayList<>();
    void read(Consumer<String> reader) { readers.add(reader); }
    void tick() { readers.forEach(reader -> reader.accept("tick")); }
}

interface MoveListener extends EventListener { void moved(); } // $ observer
record Both(MoveListener one, MoveListener other) implements MoveListener {
    public void moved() { one.moved(); other.moved(); }
    static MoveListener add(MoveListener one, MoveListener other) { return new Both(one, other); }
    static MoveListener remove(MoveListener all, MoveListener one) { return all == one ? null : all; }
}
class Figure { // $ subject variant:multicaster
    private MoveListener listeners;
    void listen(MoveListener listener) { listeners = Both.add(listeners, listener); } // $ attach
    void ignore(MoveListener listener) { listeners = Both.remove(listeners, listener); } // $ detach
    void move() { if (listeners != null) listeners.moved(); }
}

class Roster {
    private final List<Object> all = new ArrayList<>();
    void add(Object listener) { all.add(listener); }
    Object[] all() { return all.toArray(); }
}
class Slider { // $ subject
    private final Roster roster = new Roster();
    void listen(MoveListener listener) { roster.add(listener); }
    void slide() { for (Object listener : roster.all()) ((MoveListener) listener).moved(); }
}

class MoveSupport { // $ subject
    private final List<MoveListener> listeners = new ArrayList<>();
    void add(MoveListener listener) { listeners.add(listener); }
    void fire() { listeners.forEach(MoveListener::moved); }
}
class Cursor { // $ subject
    private final MoveSupport support = new MoveSupport();
    void listen(MoveListener listener) { support.add(listener); }
    void move() { support.fire(); }
}

class Pointer { // $ subject variant:single
    private MoveListener listener;
    void listen(MoveListener listener) { this.listener = listener; }
    void move() { if (listener != null) listener.moved(); }
}

// The twins: a composite relays the call that it takes, and a queue of commands empties.
class Relay implements Raw { // $ weak:subject
    private final List<Raw> parts = new ArrayList<>();
    void add(Raw part) { parts.add(part); }
    public void changed() { for (Raw part : parts) part.changed(); }
}
class Backlog { // $ weak:subject
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    void add(Runnable task) { tasks.add(task); }
    void work() { while (!tasks.isEmpty()) tasks.poll().run(); }
}

class Bean { // $ subject variant:support-class
    private final PropertyChangeSupport support = new PropertyChangeSupport(this);
    void listen(PropertyChangeListener listener) { support.addPropertyChangeListener(listener); }
    void rename(String name) { support.firePropertyChange("name", null, name); }
}

class Weather extends Observable { // $ concrete_subject
    Weather() { addObserver(new Forecast()); addObserver((source, news) -> {}); }
}
class Forecast implements Observer { // $ variant:library-subject
    public void update(Observable source, Object news) {}
}

// A handler written in place is everyday use of a library.
class Form {
    Form(java.awt.Button button) { button.addActionListener(event -> {}); }
}

interface SaleListener { void sold(); } // $ observer
record Shop(List<SaleListener> listeners) { // $ subject variant:injected
    void sell() { for (SaleListener listener : listeners) listener.sold(); }
}
