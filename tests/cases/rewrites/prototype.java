import java.util.*;

abstract class Unit { abstract Unit copy(); }
class Archer extends Unit {
    private final String bow;
    Archer(String bow) { this.bow = bow; }
    Unit copy() { return new Archer(bow); }
}
class Knight extends Unit {
    private final String horse;
    Knight(String horse) { this.horse = horse; }
    Unit copy() { return new Knight(horse); }
}
class Barracks {
    private final Map<String, Unit> examples = new HashMap<>();
    void register(String name, Unit example) { examples.put(name, example); }
    Unit recruit(String name) { return examples.get(name).copy(); }
}
