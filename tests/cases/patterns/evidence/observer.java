import java.util.*;
import javax.swing.event.EventListenerList;

interface TurnListener extends EventListener { void turned(); } // $ observer
class Dial { // $ subject
    private final EventListenerList listeners = new EventListenerList();
    private int angle;
    void addTurnListener(TurnListener listener) { listeners.add(TurnListener.class, listener); }
    void removeTurnListener(TurnListener listener) { listeners.remove(TurnListener.class, listener); }
    void turn() { angle++; fire(); }
    private void fire() { for (Object each : listeners.getListenerList()) ((TurnListener) each).turned(); }
}

class Weather extends Observable { void measure() { setChanged(); notifyObservers(); } } // $ concrete_subject

// A canvas drives its parts and asks them things.
interface Part { void paint(java.io.Writer out); int width(); default void job1() {} default void job2() {} default void job3() {} default void job4() {} default void job5() {} default void job6() {} default void job7() {} default void job8() {} default void job9() {} default void job10() {} default void job11() {} default void job12() {} } // $ weak:observer
class Canvas { // $ weak:subject
    private final List<Part> parts = new ArrayList<>();
    void add(Part part) { parts.add(part); }
    void paint(java.io.Writer out) { for (Part part : parts) part.paint(out); }
    int width() { return parts.get(0).width(); }
}

// Listeners are reached through helpers and lambdas.
interface Alarm { void ring(); } // $ observer
class Clock { // $ subject
    private final List<Alarm> alarms = new ArrayList<>();
    void add(Alarm alarm) { alarms.add(same(alarm)); }
    void remove(Alarm alarm) { drop(alarm); }
    private void drop(Alarm alarm) { alarms.remove(alarm); }
    private static <T> T same(T value) { return value; }
    void tick() { each(alarms, alarm -> pass(alarm)); }
    private static void each(List<Alarm> all, java.util.function.Consumer<Alarm> action) { visit(all, action); }
    private static void visit(List<Alarm> all, java.util.function.Consumer<Alarm> action) { all.forEach(action); }
    private static void pass(Alarm alarm) { ring(alarm); }
    private static void ring(Alarm alarm) { alarm.ring(); }
}

// The listeners are fetched in a way that is not followed.
interface StopListener extends EventListener { void stopped(); } // $ observer
class Engine { // $ subject variant:listener-list
    private final List<StopListener> listeners = new ArrayList<>();
    void addStopListener(StopListener listener) { listeners.add(listener); }
    void removeStopListener(StopListener listener) { listeners.remove(listener); }
    void stop() { for (StopListener listener : org.acme.Lists.snapshot(this)) listener.stopped(); }
}

// The list is a class of its own.
interface PageListener { void turned(); } // $ observer
class PageListeners { // $ subject
    private final List<PageListener> all = new ArrayList<>();
    void add(PageListener listener) { all.add(listener); }
    void remove(PageListener listener) { all.remove(listener); }
    void fire() { all.forEach(PageListener::turned); }
}
class Book { // $ subject
    private final PageListeners listeners = new PageListeners();
    void listen(PageListener listener) { listeners.add(listener); }
    void ignore(PageListener listener) { listeners.remove(listener); }
    void turn() { listeners.fire(); }
}
