import java.util.*;

abstract class Monster implements Cloneable { // $ prototype variant:registry
    Monster spawn() throws CloneNotSupportedException { return (Monster) super.clone(); } // $ clone
}
class Ghost extends Monster {} // $ concrete_prototype
class Troll extends Monster {} // $ concrete_prototype
class Bestiary { // $ client
    private final Map<String, Monster> kinds = new HashMap<>();
    Monster summon(String kind) throws CloneNotSupportedException { return kinds.get(kind).spawn(); } // $ operation
}

class Letter implements Cloneable { // $ prototype variant:held
    public Letter clone() { return new Letter(); }
}
class Mailing { // $ client
    private Letter template;
    void use(Letter letter) { template = letter; }
    Letter next() { return template.clone(); }
}

interface Brush { Brush twin(); } // $ weak:prototype variant:parameter
class Round implements Brush {
    private final int size;
    Round(int size) { this.size = size; }
    public Brush twin() { return new Round(size); }
}
// It copies what it is given, to be safe from changes to it.
class Painter {
    private Brush brush;
    void take(Brush given) { brush = given.twin(); }
}

// A new object with other values is no copy.
class Step {
    private final int number;
    Step(int number) { this.number = number; }
    Step next() { return new Step(number + 1); }
}
class Walk {
    private Step template;
    Step go() { return template.next(); }
}
