import java.util.*;

interface Director { void changed(Widget widget); } // $ mediator notify variant:peers
abstract class Widget {
    private final Director director;
    Widget(Director director) { this.director = director; }
    void changed() { director.changed(this); }
}
class Choices extends Widget { Choices(Director director) { super(director); } } // $ colleague
class Entry extends Widget { // $ colleague
    Entry(Director director) { super(director); }
    void fill() {} // $ receive
}
class FontDialog implements Director { // $ concrete_mediator
    private final Choices fonts = new Choices(this);
    private final Entry name = new Entry(this);
    public void changed(Widget widget) { if (widget == fonts) name.fill(); }
}

interface Party { void act(Member actor); } // $ mediator variant:group
abstract class Member { // $ colleague
    private Party party;
    void join(Party joined) { party = joined; }
    void act() { party.act(this); }
    void watch() {}
}
class Hobbit extends Member {} // $ concrete_colleague
class Fellowship implements Party { // $ concrete_mediator
    private final List<Member> members = new ArrayList<>();
    public void act(Member actor) { for (Member member : members) if (member != actor) member.watch(); }
}

// A part reports to its owner, and it goes no further.
class Car {
    private final Engine engine = new Engine(this);
    void stalled() { engine.start(); }
}
class Engine {
    private final Car car;
    Engine(Car car) { this.car = car; }
    void start() {}
    void stall() { car.stalled(); }
}
