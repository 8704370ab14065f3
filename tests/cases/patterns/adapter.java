import java.util.*;

interface Rower { void row(); } // $ target
class Sailboat { void sail() {} } // $ adaptee specific_request
class Dinghy { void sail() {} } // $ adaptee specific_request
class Oars implements Rower { // $ adapter variant:object
    private final Dinghy boat = new Dinghy();
    public void row() { boat.sail(); } // $ request
}
interface Paddler { void paddle(); } // $ target
class PaddledSailboat extends Sailboat implements Paddler { // $ adapter variant:class
    public void paddle() { sail(); }
}

// Both types are the JDK's.
class Enumerated implements Iterator<String> { // $ adapter
    private final Enumeration<String> old;
    Enumerated(Enumeration<String> old) { this.old = old; }
    public boolean hasNext() { return old.hasMoreElements(); }
    public String next() { return old.nextElement(); }
}

class Panel { void zoom() {} }
class ZoomAdapter implements Runnable { // $ adapter
    private final Panel panel;
    private int runs;
    ZoomAdapter(Panel panel) { this.panel = panel; }
    public void run() { runs++; zoom(); }
    private void zoom() { panel.zoom(); }
}

// The twin: a request that an invoker keeps is a command.
interface Command { void execute(); } // $ command.command
class Sail implements Command { // $ weak:adapter
    private final Sailboat boat;
    Sail(Sailboat boat) { this.boat = boat; }
    public void execute() { boat.sail(); }
}
class Zoom implements Command { // $ weak:adapter
    private final Panel panel;
    Zoom(Panel panel) { this.panel = panel; }
    public void execute() { panel.zoom(); }
}
class Button {
    private Command command;
    void bind(Command command) { this.command = command; }
    void click() { command.execute(); }
}

class Exporter { Exporter(Panel panel) {} void export() {} }
class ExportAdapter implements Runnable { // $ adapter variant:on-demand
    public void run() { new Exporter(new Panel()).export(); }
}

// It has work of its own, and the boat is one of its means.
class Voyage implements Runnable { // $ weak:adapter
    private final Sailboat boat = new Sailboat();
    public void run() { boat.sail(); }
    public int days() { int days = 1; days++; days++; days++; return days; }
}

// A part of its adaptee, which reads a value and ignores what it is asked.
class Colour {
    private int rgb;
    int rgb() { return rgb; }
    static class Flat implements java.util.function.Function<String, Integer> { // $ weak:adapter
        private final Colour colour;
        Flat(Colour colour) { this.colour = colour; }
        public Integer apply(String name) { return colour.rgb(); }
    }
}

class Words { boolean has(String word) { return true; } }
record Known(Words words) implements java.util.function.Predicate<String> { // $ adapter
    public boolean test(String word) { return ask(word); }
    private boolean ask(String word) { return look(word); }
    private boolean look(String word) { return words.has(word); }
}

// Every kind of grip works on a panel, so none of them is an afterthought.
interface Grip { void pull(); }
record Corner(Panel panel) implements Grip { public void pull() { panel.zoom(); } } // $ weak:adapter
record Edge(Panel panel) implements Grip { public void pull() { panel.zoom(); } } // $ weak:adapter

// It has the right interface already, and adds to it.
class Watched extends Oars { // $ weak:adapter
    private final Panel panel = new Panel();
    public void row() { super.row(); panel.zoom(); }
}

class Hashes {
    static class Buffer { void put(int value) {} }
    static class Hasher implements Rower { // $ weak:adapter
        private final Buffer buffer = new Buffer();
        public void row() { buffer.put(0); }
    }
}

enum Casing { UPPER, LOWER; int order(String one, String other) { return one.compareTo(other); } }
class ByName implements java.util.Comparator<String> { // An enum is a setting, and no object to adapt.
    private final Casing casing;
    ByName(Casing casing) { this.casing = casing; }
    public int compare(String one, String other) { return casing.order(one, other); }
}

class Alarm { void ring(Exception cause) {} }
class Careful implements Runnable { // It calls the alarm only when its own work fails.
    private final Alarm alarm;
    Careful(Alarm alarm) { this.alarm = alarm; }
    public void run() { try { System.gc(); } catch (RuntimeException failure) { alarm.ring(failure); } }
}

interface Depot { Object find(String key); }
interface ToolDepot extends Depot { Object tool(String key); }
class BasicDepot implements Depot { public Object find(String key) { return key; } }
class Shed extends BasicDepot implements ToolDepot { // Its superclass is of the target's own family.
    public Object tool(String key) { return find(key); }
}
