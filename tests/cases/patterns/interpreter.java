import java.util.*;

class Scope {} // $ context
abstract class Condition { abstract boolean evaluate(Scope scope); } // $ abstract_expression interpret
class Flag extends Condition { boolean evaluate(Scope scope) { return true; } } // $ terminal_expression
class Not extends Condition { // $ nonterminal_expression
    private Condition operand;
    boolean evaluate(Scope scope) { return !operand.evaluate(scope); }
}
class All extends Condition { // $ nonterminal_expression
    private final List<Condition> operands = new ArrayList<>();
    boolean evaluate(Scope scope) { return operands.stream().allMatch(operand -> operand.evaluate(scope)); }
}

// A composite and a decorator of one type make no language.
interface Shape { void draw(String pen); } // $ weak:abstract_expression
class Dot implements Shape { public void draw(String pen) {} }
record Group(List<Shape> parts) implements Shape { public void draw(String pen) { parts.forEach(part -> part.draw(pen)); } }
record Border(Shape inner) implements Shape { public void draw(String pen) { inner.draw(pen); } }
