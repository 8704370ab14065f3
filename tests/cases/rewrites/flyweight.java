import java.util.*;

class Species {
    private final String name;
    Species(String name) { this.name = name; }
    void draw(int x, int y) { System.out.println(name + x + y); }
}
class Nursery {
    private static final Map<String, Species> KINDS = new HashMap<>();
    static Species species(String name) {
        if (!KINDS.containsKey(name)) KINDS.put(name, new Species(name));
        return KINDS.get(name);
    }
}
class Forest { void plant() { Nursery.species("oak").draw(1, 2); } }
