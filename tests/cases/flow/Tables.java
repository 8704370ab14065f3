import java.util.*;

interface Job { void run(); }
class A implements Job { public void run() {} }
class B implements Job { public void run() {} }
class C implements Job { public void run() {} }

public class Tables {
    static final Object[][] LONG = {
        {"a", new A()}, {"b", new Job[] {new B()}}, {"c"}, {"d"}, {"e"}, {"f"}, {"g"}, {"h"}, {"i"},
        {"j"}, {"k"}, {"l"}, {"m"}, {"n"}, {"o"}, {"p"}, {"q"},
    };

    public static void main(String[] args) {
        // The arrays of a long table are one object, and nothing in them is lost.
        for (Object[] row : LONG) {
            ((Job) row[1]).run(); // calls: A.run B.run
            ((Job[]) row[1])[0].run(); // calls: A.run B.run
        }

        // An array holds only what its type allows, and has no keys or values.
        A[] some = {new A()};
        Job[] all = {new B()};
        Map<String, Job> named = new HashMap<>();
        Object either = args.length == 0 ? some : args.length == 1 ? all : named;
        if (either instanceof Job[]) ((Job[]) either)[0] = new C();
        Job first = some[0];
        first.run(); // calls: A.run
        all[0].run(); // calls: B.run C.run

        // A view of one type does not pass for another.
        Object view = args.length == 0 ? List.<Job>of(new A()) : Optional.<Job>of(new B());
        if (view instanceof Optional) optional((Optional<Job>) view);
    }

    static void optional(Optional<Job> job) {
        job.ifPresent(it -> {
            it.run(); // calls: B.run
        });
    }
}
