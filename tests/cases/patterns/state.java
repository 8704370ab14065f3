import java.util.*;

interface Mood { void greet(); } // $ state no:strategy
class Calm implements Mood { // $ concrete_state
    static final Mood ONE = new Calm();
    public void greet() {}
}
class Angry implements Mood { // $ concrete_state
    private static final Mood ONE = new Angry();
    static Mood get() { return ONE; }
    public void greet() {}
}
class Mammoth { // $ context variant:context-decides
    private Mood state = Calm.ONE; // $ current
    void poke() { become(Angry.get()); } // $ transition
    private void become(Mood next) { state = next; }
    void greet() { state.greet(); } // $ request
}

enum Light { // $ state
    RED { Light next() { return GREEN; } },
    GREEN { Light next() { return RED; } };
    abstract Light next(); // $ handle
}
class Crossing { // $ context variant:next-state-returned
    private Light light = Light.RED;
    void tick() { light = light.next(); }
}

interface Lexing { Lexing read(char letter); } // $ state
class InText implements Lexing { public Lexing read(char letter) { return letter == '<' ? new InTag() : this; } }
class InTag implements Lexing { public Lexing read(char letter) { return letter == '>' ? new InText() : this; } }
class Lexer { // $ context variant:next-state-returned
    private final List<Lexing> trail = new ArrayList<>();
    void read(int at, char letter) { trail.add(trail.get(at).read(letter)); }
}

interface Tool { void activate(); void deactivate(); void press(); } // $ state
abstract class Idle implements Tool { public void activate() {} public void deactivate() {} public void press() {} }
class Pen extends Idle {}
class Eraser extends Idle {}
class Editor { // $ context variant:enter-and-exit
    private Tool tool;
    void choose(Tool next) { tool.deactivate(); tool = next; tool.activate(); }
    void press() { tool.press(); }
}

class Gesture { // $ weak:context variant:context-decides
    private final Tool pen = new Pen();
    private Tool tool;
    void down(boolean erases) { if (tool == null) tool = erases ? new Eraser() : pen; }
    void press() { tool.press(); }
    void up() { tool = null; }
}

// A default that is chosen once is no transition.
class Sketch {
    private Tool tool;
    void press(boolean erases) {
        if (tool == null) tool = erases ? new Eraser() : new Pen();
        tool.press();
    }
}

interface Gear { void drive(Car car); } // $ state
class Low implements Gear { public void drive(Car car) {} }
class High implements Gear { public void drive(Car car) { car.gear = new Low(); } } // $ variant:states-decide
class Car { // $ context
    Gear gear = new Low();
    void speedUp() { gear = new High(); }
    void drive() { gear.drive(this); }
}

// Clients may choose as well, so it is as much a strategy.
class Bike { // $ weak:context
    private Gear gear = new Low();
    public void choose(Gear chosen) { gear = chosen; }
    void speedUp() { gear = new High(); }
    void ride() { gear.drive(null); }
}

interface FuseState { void draw(int amps); } // $ state
class Whole implements FuseState { public void draw(int amps) {} }
class Blown implements FuseState { public void draw(int amps) { throw new IllegalStateException(); } }
class Fuse { // $ context variant:context-decides
    private final java.util.concurrent.atomic.AtomicReference<FuseState> now = new java.util.concurrent.atomic.AtomicReference<>(new Whole());
    void draw(int amps) { now.get().draw(amps); }
    void blow() { now.updateAndGet(old -> new Blown()); }
}
