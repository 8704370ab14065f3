import java.util.*;
import java.util.function.*;

interface Job { void run(); }
class A implements Job { public void run() {} }
class B implements Job { public void run() {} }

class Cell<T> { T content; }
class Checked<T> {
    private final T value;
    Checked(T value) { this.value = value; }
    T get() { return Objects.requireNonNull(value); }
}
class Bounded<T extends Job> {
    private T job;
    Bounded<T> with(T job) { this.job = job; return this; }
    T job() { return job; }
}
interface Holder<T> { T get(); void set(T value); }
class Plain<T> implements Holder<T> {
    private T value;
    public T get() { return value; }
    public void set(T value) { this.value = value; }
}
class Owner {
    private final Job job;
    Owner(Job job) { this.job = job; }
    Job getJob() { return job; }
    <T> T pass(T value) { return value; }
}

class Helpers {
    static Job first; // holds: A
    static Job second; // holds: B

    static void sink(Object value) {}
    static <T> List<T> newList() { return new ArrayList<>(); }
    static <T> List<T> copy(Collection<T> items) { return new ArrayList<>(items); }
    static <T> T call(Supplier<T> supplier) { return supplier.get(); }

    public static void main(String[] args) {
        Cell<Job> one = new Cell<>(), other = new Cell<>();
        one.content = new A();
        other.content = new B();
        one.content.run(); // calls: A.run
        sink(other.content); // gets: B

        Checked<Job> a = new Checked<>(new A()), b = new Checked<>(new B());
        a.get().run(); // calls: A.run Checked.get
        sink(b.get()); // gets: B

        Bounded<Job> bounded = new Bounded<>().with(new A()), unused = new Bounded<>().with(new B());
        bounded.job().run(); // calls: A.run Bounded.job
        Holder<Job> left = new Plain<>(), right = new Plain<>();
        left.set(new A());
        right.set(new B());
        left.get().run(); // calls: A.run Plain.get
        sink(right.get()); // gets: B

        Owner owner = new Owner(new A()), rival = new Owner(new B());
        first = owner.getJob();
        second = owner.pass(rival.getJob());
        sink(rival.pass(new A())); // gets: A

        List<Job> as = newList(), bs = newList();
        as.add(new A());
        bs.add(new B());
        copy(as).get(0).run(); // calls: A.run Helpers.copy
        sink(copy(bs).get(0)); // gets: B
        call(A::new).run(); // calls: A.run A.<init> Helpers.call
    }
}
