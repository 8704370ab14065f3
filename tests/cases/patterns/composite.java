import java.util.*;

// A raw collection, and a cursor of the program's own.
interface Figure { void draw(); } // $ component
class Line implements Figure { public void draw() {} } // $ leaf
class Figures implements Enumeration {
    private final Enumeration inner;
    Figures(Vector figures) { inner = figures.elements(); }
    public boolean hasMoreElements() { return inner.hasMoreElements(); }
    public Object nextElement() { return inner.nextElement(); }
    Figure nextFigure() { return (Figure) inner.nextElement(); }
}
abstract class Group implements Figure { // $ composite variant:collection
    private final Vector members = new Vector(); // $ children
    void add(Figure figure) { members.addElement(figure); } // $ add
    void drop(Figure figure) { members.removeElement(figure); } // $ remove
    Figures figures() { return new Figures(members); }
    public void draw() { // $ operation
        Figures each = figures();
        while (each.hasMoreElements()) each.nextFigure().draw();
    }
}
class Drawing extends Group {} // $ concrete_composite

class Layers implements Figure { Group[] layers; public void draw() {} } // $ leaf

// The component keeps the children itself, in an array.
abstract class Node { // $ composite component
    private Node[] children;
    Node child(int index) { return children[index]; }
    int size() { // $ operation
        int size = 1;
        for (int index = 0; index < children.length; index++) size += child(index).size();
        return size;
    }
}
class Leaf extends Node {}

sealed interface Entry permits File, Folder { default void print() {} } // $ component
record File(String name) implements Entry {} // $ leaf
record Folder(List<Entry> entries) implements Entry { // $ composite
    public void print() { entries.forEach(Entry::print); }
}

interface Test { void run(); } // $ component
class Case implements Test { public void run() {} }
class Suite implements Test { // $ composite
    private final List<Test> tests = new ArrayList<>();
    public void run() { for (Test test : tests) runOne(test); }
    void runOne(Test test) { test.run(); }
}

interface Output { void write(String text); } // $ component
class Screen implements Output { public void write(String text) {} }
class Tee implements Output { // $ composite variant:fixed-parts no:decorator
    private final Output left, right;
    Tee(Output left, Output right) { this.left = left; this.right = right; }
    public void write(String text) { left.write(text); right.write(text); }
}

class Town { // $ weak:composite
    private final List<Town> neighbours = new ArrayList<>();
    String name() { return ""; }
    void signpost() { for (Town town : neighbours) System.out.println(town.name()); }
}

// Only the type that its elements are called through is the component.
interface Stored { void save(); }
interface Part extends Stored { void show(); } // $ component
class Page implements Part { // $ composite
    private final Vector parts = new Vector();
    public void show() { for (Object part : parts) ((Part) part).show(); }
    public void save() { System.out.println((Stored) parts.get(0)); }
}

abstract class Text { // $ composite component
    private final List<Text> parts = new ArrayList<>();
    void add(Text part) { parts.add(part); }
    void print() { parts.forEach(part -> { if (part != null) part.print(); }); }
}
class Letter extends Text {} // $ leaf
class Word extends Text { Word() { add(new Letter()); } }

// One after the other is a pipeline.
interface Step { int apply(int value); }
record Then(Step first, Step second) implements Step { // $ weak:decorator.decorator
    public int apply(int value) { return second.apply(first.apply(value)); }
}

interface Ear extends EventListener { void hear(); }
class Crowd implements Ear { // $ weak:composite
    private final List<Ear> ears = new ArrayList<>();
    public void hear() { ears.forEach(Ear::hear); }
}
