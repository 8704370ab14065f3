import java.util.*;

interface Potion {} // $ flyweight
class Healing implements Potion {} // $ concrete_flyweight
class Poison implements Potion {} // $ concrete_flyweight
class Shelf { // $ flyweight_factory variant:on-demand
    private final Map<Boolean, Potion> potions = new HashMap<>(); // $ pool
    Potion potion(boolean kind) { // $ get_flyweight
        if (!potions.containsKey(kind)) potions.put(kind, kind ? new Healing() : new Poison());
        return potions.get(kind);
    }
}

final class Tag { // $ flyweight flyweight_factory variant:compute-if-absent
    private static final Map<String, Tag> TAGS = new HashMap<>();
    private Tag(String name) {}
    static Tag of(String name) { return TAGS.computeIfAbsent(name, key -> new Tag(key)); }
}

final class Digit { // $ flyweight flyweight_factory variant:prefilled
    private static final Digit[] DIGITS = new Digit[10];
    static { for (int value = 0; value < 10; value++) DIGITS[value] = new Digit(); }
    static Digit valueOf(int value) { return DIGITS[value]; }
}

// Each has its own contents, so this is a registry.
class Basket {
    private final List<String> items = new ArrayList<>();
    void add(String item) { items.add(item); }
}
class Baskets { // $ weak:flyweight_factory
    private final Map<String, Basket> baskets = new HashMap<>();
    Basket of(String owner) { return baskets.computeIfAbsent(owner, key -> new Basket()); }
}

class Worker extends Thread {}
class Workers { // $ weak:flyweight_factory
    private final Map<String, Worker> workers = new HashMap<>();
    Worker named(String name) { return workers.computeIfAbsent(name, key -> new Worker()); }
}

record Diluted(Potion potion) implements Potion {}
class Dilutions { // $ weak:flyweight_factory
    private final Map<Potion, Potion> made = new HashMap<>();
    Potion of(Potion potion) { return made.computeIfAbsent(potion, key -> new Diluted(key)); }
}
