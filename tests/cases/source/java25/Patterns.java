import module java.base;

class Patterns {
    sealed interface Shape<T> {}
    record Leaf<T>(T value) implements Shape<T> {}
    record Pair<T>(Shape<T> left, Shape<T> right) implements Shape<T> {}
    enum Colour { RED, GREEN }

    static class Checked extends ArrayList<String> {
        Checked(int size) {
            Objects.checkIndex(size, 10);
            super(size);
        }
    }

    int size(Shape<String> shape, Object other, Colour colour) {
        if (other instanceof Leaf<?>(StringBuilder text) && shape instanceof Leaf(var value)) {
            return text.length() + value.length();
        }
        var names = switch (colour) {
            case RED -> new ArrayList<String>();
            case null, default -> new LinkedList<String>();
        };
        names.forEach(_ -> Stream.of(1).gather(Gatherers.windowFixed(2)).forEach(window -> window.getFirst().intValue()));
        return switch (shape) {
            case Leaf(var value) when value.isEmpty() -> 0;
            case Leaf<String> leaf -> leaf.value().length();
            case Pair(Leaf(var value), _) -> value.length();
            case Pair(var left, var right) -> size(left, right, Colour.GREEN);
        };
    }
}
