package book;

import java.util.*;

// Abstract Factory
interface Button {}
interface Menu {}
class MacButton implements Button {}
class MacMenu implements Menu {}
interface Toolkit { Button button(); Menu menu(); }
class MacToolkit implements Toolkit {
    public Button button() { return new MacButton(); }
    public Menu menu() { return new MacMenu(); }
}

// Builder
class Page {}
interface PageBuilder { void title(String text); void line(String text); }
class HtmlBuilder implements PageBuilder {
    private final Page page = new Page();
    public void title(String text) {}
    public void line(String text) {}
    Page result() { return page; }
}
class Author { void write(PageBuilder builder) { builder.title("a"); builder.line("b"); } }

// Factory Method
abstract class Document {}
class Letter extends Document {}
class Sheet extends Document {}
abstract class Application { abstract Document create(); }
class Writer extends Application { Document create() { return new Letter(); } }
class Calculator extends Application { Document create() { return new Sheet(); } }

// Prototype
interface Glyph { Glyph copy(); }
class Note implements Glyph { public Glyph copy() { return new Note(); } }
class Stamp { Glyph glyph; Glyph press() { return glyph.copy(); } }

// Singleton
class Registry {
    private static final Registry ONLY = new Registry();
    static Registry get() { return ONLY; }
}

// Adapter
interface Socket { void power(); }
class Battery { void discharge() {} }
class Inverter implements Socket { Battery battery; public void power() { battery.discharge(); } }

// Bridge
interface Device { void plot(); }
class Printer implements Device { public void plot() {} }
class Window { Device device; void border() { device.plot(); } }
class IconWindow extends Window {}

// Composite
interface Shape { void draw(); }
class Circle implements Shape { public void draw() {} }
class Group implements Shape {
    List<Shape> parts = new ArrayList<>();
    void add(Shape part) { parts.add(part); }
    public void draw() { for (Shape part : parts) part.draw(); }
}

// Decorator
interface Stream { void put(int value); }
class Filter implements Stream { Stream next; public void put(int value) { next.put(value); } }
class Doubling extends Filter { public void put(int value) { super.put(value * 2); } }

// Facade
class Scanner { void scan() {} }
class Parser { void parse() {} }
class Compiler { Scanner scanner; Parser parser; void compile() { scanner.scan(); parser.parse(); } }

// Flyweight
class Font {}
class Fonts {
    Map<String, Font> pool = new HashMap<>();
    Font font(String name) { return pool.computeIfAbsent(name, key -> new Font()); }
}

// Proxy
interface Image { void show(); }
class Bitmap implements Image { public void show() {} }
class LazyImage implements Image { Bitmap real; public void show() { real.show(); } }

// Chain of Responsibility
class Help { Help next; void ask() { next.ask(); } }
class DialogHelp extends Help { void ask() { super.ask(); } }

// Command
interface Action { void perform(); }
class Editor { void paste() {} }
class Paste implements Action { Editor editor; public void perform() { editor.paste(); } }
class Shortcut { Action action; void fire() { action.perform(); } }

// Interpreter
interface Term { int value(); }
class Zero implements Term { public int value() { return 0; } }
class Negation implements Term { Term operand; public int value() { return -operand.value(); } }

// Iterator
class Song {}
interface Cursor { Song next(); }
interface Playlist { Cursor cursor(); }
class AlbumCursor implements Cursor { public Song next() { return null; } }
class Album implements Playlist { public Cursor cursor() { return new AlbumCursor(); } }

// Mediator
interface Director { void changed(Widget widget); }
class Widget { Director director; void touch() { director.changed(this); } }
class Slider extends Widget {}
class Form implements Director { Slider slider; public void changed(Widget widget) {} }

// Memento
class Snapshot { int level() { return 0; } }
class Game {
    int level;
    Snapshot snapshot() { return new Snapshot(); }
    void rewind(Snapshot snapshot) { level = snapshot.level(); }
}
class History {
    Snapshot last;
    void keep(Game game) { last = game.snapshot(); }
    void undo(Game game) { game.rewind(last); }
}

// Observer
interface Watcher { void tick(); }
class Dial implements Watcher { public void tick() {} }
class Clock { List<Watcher> watchers; void advance() { for (Watcher watcher : watchers) watcher.tick(); } }

// State
interface Phase { void open(); void close(); }
class Idle implements Phase { public void open() {} public void close() {} }
class Connection { Phase phase; void open() { phase.open(); } void close() { phase.close(); } }

// Strategy
interface Breaker { void split(); }
class Greedy implements Breaker { public void split() {} }
class Paragraph { Breaker breaker; void repair() { breaker.split(); } }

// Template Method
abstract class Report { abstract void body(); void print() { body(); } }
class Invoice extends Report { void body() {} }

// Visitor
interface Node { void accept(Pass pass); }
interface Pass { void visit(Leaf leaf); void visit(Fork fork); }
class Leaf implements Node { public void accept(Pass pass) { pass.visit(this); } }
class Fork implements Node { public void accept(Pass pass) { pass.visit(this); } }
class Count implements Pass { public void visit(Leaf leaf) {} public void visit(Fork fork) {} }
