interface Term { int value(); } // $ abstract_expression
record Num(int n) implements Term { public int value() { return n; } }
record Sum(Term a, Term b) implements Term { public int value() { return a.value() + b.value(); } }
record Product(Term a, Term b) implements Term { public int value() { return a.value() * b.value(); } }
record Power(Term a, Term b) implements Term { public int value() { return (int) Math.pow(a.value(), b.value()); } }
record Minus(Term a) implements Term { public int value() { return -a.value(); } }

interface Widget { int width(); default void job1() {} default void job2() {} default void job3() {} default void job4() {} default void job5() {} default void job6() {} default void job7() {} default void job8() {} default void job9() {} default void job10() {} default void job11() {} default void job12() {} } // $ weak:abstract_expression
class Icon implements Widget { public int width() { return 16; } }
record Split(Widget left, Widget right) implements Widget { public int width() { return left.width() + right.width(); } }
