interface Spell { void begin(); void strike(); } // $ implementor operation_impl no:strategy
class Fire implements Spell { public void begin() {} public void strike() {} } // $ concrete_implementor
class Frost implements Spell { public void begin() {} public void strike() {} } // $ concrete_implementor

interface Weapon { void wield(); void swing(); } // $ abstraction variant:interface
record Sword(Spell spell) implements Weapon { // $ refined_abstraction
    public void wield() { spell.begin(); }
    public void swing() { spell.strike(); }
}
record Hammer(Spell spell) implements Weapon { // $ refined_abstraction
    public void wield() { spell.begin(); }
    public void swing() { spell.strike(); }
}

interface WindowPeer { void show(); void hide(); } // $ implementor
interface DialogPeer extends WindowPeer { void block(); }
interface FramePeer extends WindowPeer { void iconify(); }
interface PopupPeer extends WindowPeer { void place(); }
class XWindow implements WindowPeer { public void show() {} public void hide() {} }
class Window { // $ abstraction variant:base-class
    WindowPeer peer;
    void open() { peer.show(); } // $ operation
    void close() { peer.hide(); } // $ operation
}
class Dialog extends Window { void ask() { ((DialogPeer) peer).block(); } } // $ operation
class Frame extends Window { void shrink() { ((FramePeer) peer).iconify(); } } // $ operation
class Popup extends Window { void pop() { ((PopupPeer) peer).place(); } } // $ operation

// A service that everyone calls is no implementor of anyone's.
interface Log { void info(); void warn(); }
class Console implements Log { public void info() {} public void warn() {} }
class Job { // $ weak:abstraction
    Log log;
    void run() { log.info(); log.warn(); }
}
class Backup extends Job {}
class Startup { void boot(Log log) { log.info(); } }

// A part's way back to its owner.
interface Owner { void repaint(); void scrolled(); }
abstract class Bar { // $ weak:abstraction
    private final Owner owner;
    Bar(Owner owner) { this.owner = owner; }
    void drag() { owner.scrolled(); owner.repaint(); }
}
class Upright extends Bar { Upright(Owner owner) { super(owner); } }
class Pane implements Owner {
    private final Bar bar = new Upright(this);
    public void repaint() {}
    public void scrolled() {}
}
