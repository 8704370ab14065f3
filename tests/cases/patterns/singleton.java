class Lazy { // $ singleton variant:lazy
    private static Lazy one; // $ instance
    private Lazy() {}
    static Lazy get() { // $ get_instance
        if (one == null) one = make();
        return one;
    }
    private static Lazy make() { return new Lazy(); }
}

class Checked { // $ singleton variant:double-checked
    private static volatile Checked instance;
    private Checked() {}
    static Checked get() {
        Checked seen = instance;
        if (seen == null) {
            synchronized (Checked.class) {
                if (instance == null) instance = new Checked();
                seen = instance;
            }
        }
        return seen;
    }
}

class Held { // $ singleton variant:holder
    private Held() {}
    private static class Holder { static final Held ONE = new Held(); } // $ instance
    static Held get() { return Holder.ONE; } // $ get_instance
}

enum Clock { // $ singleton variant:enum
    SYSTEM;
    long now() { return System.nanoTime(); }
}

abstract class Platform { // $ singleton variant:subclassed
    private static Platform current;
    static Platform get() {
        if (current == null) current = new Linux();
        return current;
    }
}
class Linux extends Platform {}

class Application { // $ singleton variant:self-registering
    private static Application running;
    Application() { running = this; }
    static Application get() { return running; }
}

enum Label { ONLY } // $ weak:singleton

enum Suit { RED, BLACK; void play() {} }

class Colour {
    static final Colour RED = new Colour();
    static final Colour BLUE = new Colour();
    private Colour() {}
}

class Settings { // $ weak:singleton
    private static final Settings DEFAULTS = new Settings();
    static Settings defaults() { return DEFAULTS; }
    static Settings blank() { return new Settings(); }
}

public class Look { // $ weak:singleton
    private static final Look SHARED = new Look();
    public Look() {}
    static Look shared() { return SHARED; }
}
class Metal extends Look {}
