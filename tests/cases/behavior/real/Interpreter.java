package real;

public class Interpreter {
    interface Expression { int interpret(); }

    static class Digit implements Expression {
        public int interpret() { return 1; }
    }

    static class Sum implements Expression {
        final Expression left, right;

        Sum(Expression left, Expression right) { this.left = left; this.right = right; }
        public int interpret() { return left.interpret() + right.interpret(); }
    }

    static class Negation implements Expression {
        final Expression operand;

        Negation(Expression operand) { this.operand = operand; }
        public int interpret() { return -operand.interpret(); }
    }

    public static void run() {
        new Sum(new Digit(), new Negation(new Digit())).interpret();
    }
}
