import java.util.function.*;

interface Job { void run(); }
class A implements Job { public void run() {} }
class B implements Job { public void run() {} }
class C implements Job { public void run() {} }

class Self implements Job {
    public void run() {
        Objects.sink(this); // gets: Self
    }
}

class Box<T> {
    private T value;
    Box(T value) { this.value = value; }
    static <T> Box<T> of(T value) { return new Box<>(value); }
    T get() { return value; }
    void set(T value) { this.value = value; }
}
class Labelled extends Box<Job> {
    Labelled(Job job) { super(java.util.Objects.requireNonNull(job)); }
    void reset() { set(new C()); }
}
record Pair<L, R>(L left, R right) {}
interface Source { Job job(); }
class Fixed implements Source {
    final Job job;
    Fixed(Job job) { this.job = job; }
    public Job job() { return job; }
}
class Fresh implements Source { public Job job() { return new C(); } }

class Objects {
    static Job shared; // holds: A B
    Box<Job> kept = Box.of(new B());
    Object anything = "text"; // holds: java.lang.String
    Job never; // holds: A B C Self

    static void sink(Object value) {}
    static <T> T same(T value) { return value; }
    static <T> T twice(T value) { return same(same(value)); }
    static Job orDefault(Job job) { return job == null ? new C() : job; }
    static Job first(Job... jobs) { return jobs[0]; }
    static void fill(Box<Job> box) { box.set(new C()); }
    static void apply(Consumer<Job> action) {
        action.accept(new A()); // calls: Objects.take
    }
    static void take(Job job) {
        job.run(); // calls: A.run
    }

    public static void main(String[] args) {
        twice(new A()).run(); // calls: A.run Objects.twice
        twice(new B()).run(); // calls: B.run Objects.twice
        sink(twice(new C())); // gets: C
        orDefault(new A()).run(); // calls: A.run C.run Objects.orDefault
        sink(orDefault(new B())); // gets: B C

        Box<Job> a = new Box<>(new A()), b = Box.of(new B()), c = Box.of(new A());
        fill(c);
        a.get().run(); // calls: A.run Box.get
        b.get().run(); // calls: B.run Box.get
        c.get().run(); // calls: A.run C.run Box.get
        sink(a.get()); // gets: A
        sink(c.get()); // gets: A C
        sink(new Objects().kept.get()); // gets: B
        sink(new Box<>(new Box<>(new B())).get().get()); // gets: B
        Labelled labelled = new Labelled(new A()), other = new Labelled(new B());
        labelled.reset();
        labelled.get().run(); // calls: A.run C.run Box.get
        sink(labelled.get()); // gets: A C
        Pair<Job, Job> pair = new Pair<>(new A(), new B()), swapped = new Pair<>(pair.right(), pair.left());
        sink(swapped.left()); // gets: B
        Source source = new Fixed(new A()), unused = new Fixed(new B());
        source.job().run(); // calls: Fixed.job A.run
        sink(source.job()); // gets: A

        shared = args.length > 0 ? new A() : new B();
        sink(shared); // gets: A B
        Job[] jobs = {new A()}, more = new Job[1];
        more[0] = new B();
        jobs[0].run(); // calls: A.run
        sink(more[0]); // gets: B
        sink(first(new A(), new C())); // gets: A C

        Job either = args.length > 0 ? new A() : new Self();
        either.run();

        Job captured = new B();
        Supplier<Job> supplier = () -> captured, maker = C::new, getter = a::get;
        sink(supplier.get()); // gets: B
        sink(getter.get()); // gets: A
        supplier.get().run(); // calls: B.run
        Job made = maker.get(); // calls: C.<init>
        made.run(); // calls: C.run
        Runnable later = () -> captured.run();
        later.run(); // calls: B.run
        apply(Objects::take);
    }

    static void neverCalled(Job job) {
        job.run(); // calls: A.run B.run C.run Self.run
    }
}
