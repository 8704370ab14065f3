import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;
import lombok.*;

interface Job { void run(); }
class A implements Job { public void run() {} }
class B implements Job { public void run() {} }
class C implements Job { public void run() {} }
enum Mode implements Job { FAST { public void run() {} }, SLOW { public void run() {} } }
record Step(String name, Job job) {}
@Getter @Setter class Bean { private Job job = new A(); }
@Builder @Getter class Plan { Job job; }
@RequiredArgsConstructor class Runner {
    private final Job job;
    void go() {
        job.run(); // calls: C.run
    }
}
interface Greeter { Job job(); default Job again() { return job(); } }
class Base { void hook() {} void template() {
    hook(); // calls: Derived.hook
} }
class Derived extends Base { void hook() {} }
class Unmade extends Base { void hook() {} }

class Modern {
    static final Map<String, Supplier<Job>> MAKERS = Map.of("a", A::new, "b", () -> new B());
    static final ThreadLocal<Job> LOCAL = ThreadLocal.withInitial(C::new);
    Job field = new B();
    class Inner { void go() {
        field.run(); // calls: B.run
    } }

    static void sink(Object value) {}
    static void take(Job job) {
        sink(job); // gets: A
    }

    public static void main(String[] args) throws Exception {
        Job made = MAKERS.get(args[0]).get();
        made.run(); // calls: A.run B.run
        LOCAL.get().run(); // calls: C.run
        for (Mode mode : Mode.values()) {
            mode.run(); // calls: Mode$1.run Mode$2.run
        }
        Object step = new Step("", new A());
        if (step instanceof Step(String name, Job job)) {
            job.run(); // calls: A.run
        }
        Job chosen = switch (args.length) { case 0 -> new A(); default -> { yield new C(); } };
        chosen.run(); // calls: A.run C.run

        Bean bean = new Bean();
        bean.setJob(new B());
        bean.getJob().run(); // calls: A.run B.run Bean.getJob
        Job planned = Plan.builder().job(new B()).build().getJob();
        planned.run(); // calls: B.run
        new Runner(new C()).go();

        Job captured = new C();
        new Object() { void go() {
            captured.run(); // calls: C.run
        } }.go();
        new Modern().new Inner().go();
        new Derived().template();
        Greeter greeter = () -> new A();
        Job greeted = greeter.again();
        greeted.run(); // calls: A.run

        List.of(new A()).forEach(Modern::take);
        Function<Job, Job> same = job -> job, replaced = same.andThen(job -> new C());
        Job result = replaced.apply(new B());
        result.run(); // calls: A.run B.run C.run Mode$1.run Mode$2.run
        Job reduced = Stream.<Job>of(new A()).reduce(new B(), (one, other) -> other);
        sink(reduced); // gets: A B
        Map<Boolean, List<Job>> parts = Stream.<Job>of(new B()).collect(Collectors.partitioningBy(job -> true));
        sink(parts.get(true).get(0)); // gets: B
        Job recovered = CompletableFuture.<Job>supplyAsync(A::new).exceptionally(error -> new B()).whenComplete((job, error) -> {
            sink(job); // gets: A B
        }).get();
        recovered.run(); // calls: A.run B.run
        Job[][] grid = {{new A()}};
        grid[0][0].run(); // calls: A.run
        Job[][] cells = new Job[2][2];
        cells[0][1] = new B();
        cells[1][1].run(); // calls: B.run
        sink(cells[1][1]); // gets: B
    }
}
