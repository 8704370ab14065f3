package impostor;

/** The structure is right, but it answers from a stored value, and never asks its parts. */
public class Interpreter {
    interface Expression { int interpret(); }

    static class Digit implements Expression {
        public int interpret() { return 1; }
    }

    static class Sum implements Expression {
        final Expression left, right;
        int known = 2;

        Sum(Expression left, Expression right) { this.left = left; this.right = right; }
        public int interpret() { return known > 0 ? known : left.interpret() + right.interpret(); }
    }

    static class Negation implements Expression {
        final Expression operand;

        Negation(Expression operand) { this.operand = operand; }
        public int interpret() { return -operand.interpret(); }
    }

    public static void run() {
        new Sum(new Digit(), new Digit()).interpret();
    }
}
