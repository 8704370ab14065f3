import java.util.*;

abstract class Check { // $ handler variant:linked
    private Check next; // $ successor
    void then(Check check) { next = check; }
    abstract boolean pass(String user);
    protected boolean passOn(String user) { return next == null || next.pass(user); }
}
class Known extends Check { // $ concrete_handler
    boolean pass(String user) { // $ handle
        if (user.isEmpty()) return false;
        else return passOn(user);
    }
}
class Login { boolean enter(Check first) { return first.pass("me"); } } // $ client

interface Parser { Object parse(String text); } // $ handler handle variant:list
class Parsers { // $ client
    private final List<Parser> parsers = new ArrayList<>(); // $ successor
    Object parse(String text) {
        for (Parser parser : parsers) {
            Object result = parser.parse(text);
            if (result != null) return result;
        }
        return null;
    }
}

interface OrderHandler { boolean takes(String order); void obey(String order); } // $ handler
class King {
    private final List<OrderHandler> court = new ArrayList<>();
    void command(String order) {
        court.stream().filter(each -> each.takes(order)).findFirst().ifPresent(each -> each.obey(order));
    }
}

interface Filter { void filter(String request, Rest rest); } // $ handler variant:filter-chain
class Rest {
    private final List<Filter> filters = new ArrayList<>();
    private int at;
    void proceed(String request) { if (at < filters.size()) filters.get(at++).filter(request, this); }
}
class Audit implements Filter { public void filter(String request, Rest rest) { rest.proceed(request); } } // $ concrete_handler

// Every one is told, so none is responsible.
interface Sink { boolean take(String line); }
class Sinks {
    private final List<Sink> sinks = new ArrayList<>();
    void write(String line) { for (Sink sink : sinks) sink.take(line); }
}

interface Keys { boolean press(String key); } // $ handler
class Shortcuts implements Keys { public boolean press(String key) { save(); return true; } void save() {} }
class Keyboard {
    private final List<Keys> users = new ArrayList<>();
    void press(String key) { for (Keys user : users) if (user.press(key)) break; }
}

// A pipeline: each one works on the last one's result.
interface Stage { String work(String text); } // $ weak:handler
class Stages {
    private final List<Stage> stages = new ArrayList<>();
    String work(String text) {
        for (Stage stage : stages) {
            text = stage.work(text);
            if (text == null) return text;
        }
        return text;
    }
}

interface Hop { String apply(String call, Onward rest); } // $ handler variant:filter-chain
class Signing implements Hop { public String apply(String call, Onward rest) { return rest.proceed(call + "!"); } }
class Onward { // Each hop gets a new object for what is left.
    private final java.util.List<Hop> hops;
    private final int at;
    Onward(java.util.List<Hop> hops, int at) { this.hops = hops; this.at = at; }
    String proceed(String call) { return hops.get(at).apply(call, new Onward(hops, at + 1)); }
}

abstract class Sieve { // $ handler variant:walked
    Sieve below;
    abstract boolean catches(int grain);
}
class Mill {
    Sieve top;
    boolean passes(int grain) {
        for (Sieve sieve = top; sieve != null; sieve = sieve.below) if (sieve.catches(grain)) return false;
        return true;
    }
}
