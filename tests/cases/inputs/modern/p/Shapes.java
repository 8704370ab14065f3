package p;

import java.util.List;

/** What javac compiles to code of its own since Java 17. */
public class Shapes {
    sealed interface Shape permits Dot, Group {}

    record Dot(int x, int y) implements Shape {}

    record Group(List<Shape> parts) implements Shape {
        Group {
            parts = List.copyOf(parts);
        }
    }

    enum Size { SMALL, LARGE }

    static int count(Shape shape) {
        if (shape instanceof Group group) {
            return group.parts().stream().mapToInt(Shapes::count).sum();
        }
        return 1;
    }

    static String name(Size size, Shape shape) {
        return switch (size) {
            case SMALL -> "small " + shape;
            case LARGE -> "large " + count(shape);
        };
    }
}
