import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;

interface Job { void run(); }
class A implements Job { public void run() {} }
class B implements Job { public void run() {} }
class C implements Job { public void run() {} }
class Key { public int hashCode() { return 1; } public String toString() { return ""; } }
class Task implements Runnable { public void run() {} }
class Worker extends Thread { public void run() {} }
class Order implements Comparator<Job> { public int compare(Job one, Job other) { return 0; } }
class Chain implements Iterable<Job> {
    public Iterator<Job> iterator() { return new Cursor(); }
}
class Cursor implements Iterator<Job> {
    public boolean hasNext() { return true; }
    public Job next() { return new C(); }
}

class Containers {
    static void sink(Object value) {}

    public static void main(String[] args) throws Exception {
        List<Job> as = new ArrayList<>(), bs = new LinkedList<>(List.of(new B()));
        as.add(new A());
        System.out.println(as);
        as.get(0).run(); // calls: A.run
        for (Job job : bs) job.run(); // calls: B.run
        sink(as.iterator().next()); // gets: A
        sink(Collections.unmodifiableList(bs).toArray(new Job[0])[0]); // gets: B
        as.forEach(Job::run); // calls: A.run
        sink(bs.stream().filter(job -> job != null).findFirst().get()); // gets: B
        sink(as.stream().map(job -> new C()).collect(Collectors.toList()).get(0)); // gets: C
        sink(Stream.of(as, bs).flatMap(List::stream).toList().get(0)); // gets: A B

        Map<Job, Job> map = new HashMap<>();
        map.put(new A(), new B());
        sink(map.get(null)); // gets: B
        for (Job key : map.keySet()) sink(key); // gets: A
        for (Map.Entry<Job, Job> entry : map.entrySet()) entry.getValue().run(); // calls: B.run
        Map<String, List<Job>> groups = new TreeMap<>();
        groups.computeIfAbsent("c", name -> new ArrayList<>()).add(new C());
        groups.get("c").get(0).run(); // calls: C.run
        new HashSet<Key>().add(new Key()); // calls: Key.hashCode
        System.out.println(new Key()); // calls: Key.toString
        as.sort(new Order()); // calls: Order.compare
        new TreeSet<>(new Order()); // calls: Order.compare
        for (Job job : new Chain()) job.run(); // calls: C.run

        sink(Optional.<Job>of(new A()).orElse(new B())); // gets: A B
        AtomicReference<Job> reference = new AtomicReference<>(new A());
        reference.compareAndSet(null, new C());
        reference.get().run(); // calls: A.run C.run
        sink(CompletableFuture.supplyAsync(() -> new B()).thenApply(job -> job).join()); // gets: B
        ExecutorService pool = Executors.newCachedThreadPool();
        pool.execute(new Task()); // calls: Task.run
        sink(pool.submit(() -> new C()).get()); // gets: C
        Thread thread = new Thread(new Task());
        thread.start(); // calls: Task.run
        new Worker().start(); // calls: Worker.run
    }
}
