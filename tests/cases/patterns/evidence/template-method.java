import java.util.*;

abstract class Import { // $ abstract_class
    final void run() {
        System.out.println("start");
        open();
        read();
        System.out.println("read");
        System.out.println("done");
    }
    protected void open() {}
    protected abstract void read();
}
class FromFile extends Import { protected void open() { super.open(); } protected void read() {} }
class FromWeb extends Import { protected void read() {} }

class Range extends AbstractList<Integer> { public Integer get(int index) { return index; } public int size() { return 3; } } // $ concrete_class

// An operation like any other, which others call too.
class Account { public void pay() { check(); System.out.println(); } public void check() { System.gc(); } }
class Savings extends Account { public void check() {} }
class Auditor { void visit(Account account) { account.check(); } }

interface Store { void put(String value); }
abstract class ForwardingStore implements Store { // $ weak:abstract_class
    protected abstract Store delegate();
    public void put(String value) { delegate().put(value); }
}
