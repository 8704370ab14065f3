package shop;

import java.util.*;

interface Sink { void write(String line); }
class Printer { void write(String line) {} }
class PrinterSink implements Sink { // $ adapter
    private final Printer printer;
    PrinterSink(Printer printer) { this.printer = printer; }
    public void write(String line) { printer.write(line); }
}

// The target is in a library that is not at hand.
class Logbook { void note(String text) {} }
class LogbookAppender implements org.acme.Appender { // $ adapter
    private final Logbook book;
    LogbookAppender(Logbook book) { this.book = book; }
    @Override public void append(String text) { book.note(text); }
}

interface Table { Object cell(int row); int rows(); }
class ListTable implements Table { // $ adapter
    private final List<String> list;
    ListTable(List<String> list) { this.list = list; }
    public Object cell(int row) { return list.get(row); }
    public int rows() { return list.size(); }
}
interface Sized { int size(); }
class Bundle implements Sized { // $ weak:adapter
    private final List<Sized> parts;
    Bundle(List<Sized> parts) { this.parts = parts; }
    public int size() { return parts.size(); }
}

// One of many jobs, each of which uses a service for its own work.
class Database { void run(String text) {} }
interface Job { void start(); void stop(); }
class Job1 implements Job { Database database; public void start() {} public void stop() {} }
class Job2 implements Job { Database database; public void start() {} public void stop() {} }
class Job3 implements Job { Database database; public void start() {} public void stop() {} }
class Job4 implements Job { Database database; public void start() {} public void stop() {} }
class Job5 implements Job { Database database; public void start() {} public void stop() {} }
class Backup implements Job { // $ weak:adapter
    private final Database database;
    private final Job next;
    private int runs, failures;
    Backup(Database database, Job next) { this.database = database; this.next = next; }
    public void start() {
        database.run("begin");
        System.out.println(1); System.out.println(2); System.out.println(3); System.out.println(4); System.out.println(5); System.out.println(6); System.out.println(7); System.out.println(8); System.out.println(9); System.out.println(10);
        runs += 1; runs += 2; runs += 3; runs += 4; runs += 5; runs += 6; runs += 7; runs += 8; runs += 9; runs += 10;
    }
    public void stop() { failures = 0; }
}

interface Dice { int roll(); }
class Fair implements Dice { // $ weak:adapter
    private final Random random = new Random();
    public int roll() { return random.nextInt(6); }
}

interface Watcher { void changed(); }
class Model { List<Watcher> watchers; void refresh() {} }
abstract class View implements Watcher { // $ weak:adapter
    Model model;
    public void changed() { model.refresh(); }
}

class Tree { Object take() { return new Object(); } boolean isLeft() { return true; } }
class TreeWalk implements Iterator<Object> { // $ spurious:adapter
    private final Tree tree;
    TreeWalk(Tree tree) { this.tree = tree; }
    public boolean hasNext() { return tree.isLeft(); }
    public Object next() { return tree.take(); }
}

class Bag extends ArrayList<String> {}
class BagView implements Iterable<String>, Sized { // $ weak:adapter
    private final Bag bag;
    BagView(Bag bag) { this.bag = bag; }
    public Iterator<String> iterator() { return bag.iterator(); }
    public int size() { return bag.size(); }
}

interface Weigher { int weigh(); }
class Parcel { int price() { return 0; } int tax() { return 0; } }
class HeavyParcel extends Parcel { // $ weak:adapter
    Weigher weigher;
    int price() { return weigher.weigh(); }
}
