import java.util.*;

interface ModemVisitor {} // $ visitor variant:acyclic
interface ZoomVisitor extends ModemVisitor { void visit(Zoom zoom); } // $ visit
interface HayesVisitor extends ModemVisitor { void visit(Hayes hayes); } // $ visit
interface Modem { void accept(ModemVisitor visitor); } // $ element
class Zoom implements Modem { // $ concrete_element
    public void accept(ModemVisitor visitor) { if (visitor instanceof ZoomVisitor own) own.visit(this); }
}
class Hayes implements Modem { // $ concrete_element
    public void accept(ModemVisitor visitor) { ((HayesVisitor) visitor).visit(this); }
}
class ForUnix implements ZoomVisitor { public void visit(Zoom zoom) {} } // $ concrete_visitor
class ForDos implements HayesVisitor { public void visit(Hayes hayes) {} } // $ concrete_visitor

interface Measure<R> { R circle(Circle circle); R square(Square square); } // $ visitor variant:type-switch
sealed interface Shape {
    static <R> R apply(Shape shape, Measure<R> measure) { // $ accept
        return switch (shape) {
            case Circle circle -> measure.circle(circle);
            case Square square -> measure.square(square);
        };
    }
}
record Circle() implements Shape {} // $ concrete_element
record Square() implements Shape {} // $ concrete_element

interface PathVisitor { void file(String path); void folder(String path); } // $ visitor variant:walker
class Walker {
    static void walk(List<String> paths, PathVisitor visitor) { // $ accept
        for (String path : paths) {
            if (path.endsWith("/")) visitor.folder(path);
            else visitor.file(path);
        }
    }
}

// Two of its many operations happen to take the caller.
abstract class Canvas { // $ weak:visitor
    abstract void addLine(Line line);
    abstract void addText(Text text);
    abstract void a(); abstract void b(); abstract void c(); abstract void d(); abstract void e();
}
interface Item { void placeOn(Canvas canvas); }
class Line implements Item { public void placeOn(Canvas canvas) { canvas.addLine(this); } }
class Text implements Item { public void placeOn(Canvas canvas) { canvas.addText(this); } }
