import java.util.*;

record Colour(String name) {} // $ spurious:flyweight
class Palette { // $ spurious:flyweight_factory
    private final Map<String, Colour> known = new HashMap<>();
    Colour of(String name) { return known.computeIfAbsent(name, key -> new Colour(key)); }
}
class Painter { Colour mix() { return new Colour("brown"); } }
