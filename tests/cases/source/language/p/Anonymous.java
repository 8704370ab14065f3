package p;

import java.util.function.Supplier;

/** Each anonymous class has a method of its own, which shows its number. */
class Anonymous {
    Object field = new Object() { void inField() {} };
    static { new Object() { void inStaticBlock() {} }; }

    enum Operation {
        PLUS("+") { int apply() { return 1; } },
        PLAIN("") { int apply() { return valueOf("PLUS").ordinal() + values().length; } };

        Operation(String sign) {}
        abstract int apply();
    }

    @interface Marked { int value() default 1; }

    Anonymous(Object... parts) {}
    Anonymous with(Object part) { return this; }
    Anonymous later(Supplier<Object> part) { return this; }

    void numbering(Operation operation) {
        new Anonymous() { void receiver() {} }.with(new Object() { void argument() {} }).with(new Object() { void last() {} });
        new Anonymous() { void beforeLambda() {} }.later(() -> new Object() { void inLambda() {} });
        new Anonymous(new Object() { void ownArgument() {} }, with(new Object() { void deferred() {} })) {
            void outer() { new Object() { void nested() {} }.nested(); }
        };
        for (Object a = new Object() { void start() {} }; a != null; a = new Object() { void step() {} }) {
            class Local { class Member { void first() {} } }
            new Local() { void inLoop() { new Member().first(); } };
        }
        class Local extends Anonymous { void second() { new Local().second(); } }
        switch (operation) {
            case PLUS: operation.apply();
            default:
        }
    }
}
