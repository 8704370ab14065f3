interface Pricing { int price(int weight); } // $ strategy
class Flat implements Pricing { public int price(int weight) { return 5; } }
class ByWeight implements Pricing { int calls; public int price(int weight) { calls++; return weight * 2; } }
class Tariffs { Pricing of(String name) { return name.isEmpty() ? new Flat() : new ByWeight(); } }
class Checkout { int total(Tariffs tariffs) { return tariffs.of("flat").price(3); } }

// Data that many keep.
interface Named { String name(); }
interface Account extends Named { Account self(); default int field1() { return 1; } default int field2() { return 2; } default int field3() { return 3; } default int field4() { return 4; } default int field5() { return 5; } default int field6() { return 6; } default int field7() { return 7; } default int field8() { return 8; } default int field9() { return 9; } default int field10() { return 10; } default int field11() { return 11; } default int field12() { return 12; } default int field13() { return 13; } default int field14() { return 14; } default int field15() { return 15; } default int field16() { return 16; } default int field17() { return 17; } default int field18() { return 18; } default int field19() { return 19; } default int field20() { return 20; } } // $ weak:strategy
class Bank { Account open() { return new Account() { public String name() { return ""; } public Account self() { return this; } }; } }
record Holder1(Account account) { Object show() { return account.self(); } }
record Holder2(Account account) { Object show() { return account.self(); } }
record Holder3(Account account) { Object show() { return account.self(); } }
record Holder4(Account account) { Object show() { return account.self(); } }
record Holder5(Account account) { Object show() { return account.self(); } }
record Holder6(Account account) { Object show() { return account.self(); } }
record Holder7(Account account) { Object show() { return account.self(); } }

class Clock { long now() { return 0; } } // $ weak:strategy
class FakeClock extends Clock { long now() { return 1; } }
record Timer(Clock clock) { long read() { return clock.now(); } }

// The strategy is kept in a holder, a cell or a supplier.
interface Rounding { int round(double value); } // $ strategy
class Down implements Rounding { public int round(double value) { return (int) value; } }
class Up implements Rounding { public int round(double value) { return (int) value + 1; } }
class Box<T> { private T value; Box(T value) { this.value = value; } T get() { return value; } }
class Cell<T> { T value; }
class Till {
    private final Box<Rounding> box;
    private final Cell<Rounding> cell = new Cell<>();
    private final java.util.function.Supplier<Rounding> supplier;
    private final java.util.List<Rounding> all;
    Till(Rounding rounding) {
        box = new Box<>(rounding);
        cell.value = rounding;
        supplier = () -> rounding;
        all = listed(rounding);
    }
    private static java.util.List<Rounding> listed(Rounding rounding) { return java.util.List.of(rounding); }
    int charge(double sum) {
        java.util.function.Function<Rounding, Integer> apply = rounding -> rounding.round(sum);
        return box.get().round(sum) + cell.value.round(sum) + supplier.get().round(sum) + apply.apply(box.get());
    }
}

interface Settings { int getWidth(); } // $ weak:strategy
class Narrow implements Settings { int width; public int getWidth() { return width; } }
record Layout(Settings settings) { int columns() { return settings.getWidth() / 8; } }
