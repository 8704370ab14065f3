import java.util.*;

interface Weapon {} // $ product
class Sword implements Weapon {} // $ concrete_product
class Axe implements Weapon {} // $ concrete_product
interface Smith { Weapon forge(String kind); } // $ creator factory_method
class ElfSmith implements Smith { // $ concrete_creator
    public Weapon forge(String kind) { return sword(); }
    private static Weapon sword() { return new Sword(); }
}
class OrcSmith implements Smith { // $ concrete_creator
    private final Map<String, Axe> stock = new HashMap<>();
    OrcSmith() { stock.put("axe", new Axe()); }
    public Weapon forge(String kind) { return stock.get(kind); }
}

interface Tracker {} // $ product
class Dragging implements Tracker {}
class Tool { // $ creator variant:default-product
    protected Tracker createTracker() { return new Dragging(); }
    void press() { System.out.println(createTracker()); } // $ operation
}

abstract class Link {} // $ product
class Wire extends Link {} // $ concrete_product
class Radio extends Link {} // $ concrete_product
interface LinkFactory { Link open(); } // $ creator variant:lambda
class Links { // $ concrete_creator
    static final LinkFactory WIRED = () -> new Wire();
    static final LinkFactory WIRELESS = Radio::new;
}

class Outline {}
class Curve extends Outline {}
interface Figure { Outline outline(); } // $ weak:creator
class Circle implements Figure { public Outline outline() { return new Curve(); } }

// Neither a static factory nor a method that fills a list can be told what to make.
class Weapons {
    static Weapon create(boolean sharp) { return sharp ? new Sword() : new Axe(); }
    List<Weapon> createAll() { return new ArrayList<>(); }
}

// A family of products makes an abstract factory.
interface Kit { Weapon createWeapon(); Link createLink(); } // $ weak:creator
class Basic implements Kit {
    public Weapon createWeapon() { return new Sword(); }
    public Link createLink() { return new Wire(); }
}

interface Armed { Weapon getWeapon(); } // $ weak:creator
class Guard implements Armed { public Weapon getWeapon() { return new Sword(); } }

interface Later { Weapon call(); } // $ weak:creator
class Quest {
    Later first = new Later() { public Weapon call() { return new Sword(); } };
    Later second = new Later() { public Weapon call() { return new Axe(); } };
}
