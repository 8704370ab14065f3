import java.util.*;

interface Rule { boolean holds(Set<String> facts); }
class Fact implements Rule {
    private final String name;
    Fact(String name) { this.name = name; }
    public boolean holds(Set<String> facts) { return facts.contains(name); }
}
class And implements Rule {
    private final Rule left;
    private final Rule right;
    And(Rule left, Rule right) { this.left = left; this.right = right; }
    public boolean holds(Set<String> facts) { return left.holds(facts) && right.holds(facts); }
}
class Or implements Rule {
    private final Rule left;
    private final Rule right;
    Or(Rule left, Rule right) { this.left = left; this.right = right; }
    public boolean holds(Set<String> facts) { return left.holds(facts) || right.holds(facts); }
}
