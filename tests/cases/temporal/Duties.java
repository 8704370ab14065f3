import java.io.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;
import java.util.zip.*;

/** Right and wrong uses of resources, executors, locks, keys and iterators. A comment names what each wrong line breaks. */
public class Duties {
    static File file;
    static Writer log;
    static final ExecutorService SHARED = Executors.newCachedThreadPool();

    public static void main(String[] args) throws Exception {
        file = File.createTempFile("duties", ".txt", new File("."));
        rightResources();
        wrongResources();
        executors();
        locks();
        keys();
        iterators();
        unseenHolders();
        ownResources();
        timersAndPermits();
        wrappers();
        collected();
        Executors.newCachedThreadPool().submit(() -> 1); // executor-leak
        System.exit(0);
    }

    static class Source implements Closeable {
        final Reader in;

        Source(File file) throws IOException { this(file, 0); }

        Source(File file, int unused) throws IOException { in = new BufferedReader(new FileReader(file)); }

        public void close() throws IOException { in.close(); }
    }

    static class Forgetful implements Closeable {
        final InputStream in;

        Forgetful() throws IOException {
            in = new FileInputStream(file); // resource-leak
        }

        public void close() {}
    }

    static class Shield extends FilterInputStream {
        Shield(InputStream in) { super(in); }

        public void close() {}
    }

    static void rightResources() throws Exception {
        log = new BufferedWriter(new FileWriter(file));
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(new GZIPOutputStream(new FileOutputStream(file))))).close();
        new Scanner(new FileInputStream(file)).close();
        new RandomAccessFile(file, "r").getChannel().close();
        Channels.newReader(FileChannel.open(file.toPath()), "UTF-8").close();
        new Source(file).close();
        try (Stream<String> names = Files.list(Path.of(".")).map(Path::toString)) { names.count(); }
        Stream.of(Path.of(".")).flatMap(Duties::list).count();
        InputStream in = new FileInputStream(file);
        Closeable later = in::close;
        later.close();
        new StringReader("no file").read();
    }

    static Stream<Path> list(Path folder) {
        try { return Files.list(folder); } catch (IOException failure) { throw new UncheckedIOException(failure); }
    }

    static void wrongResources() throws Exception {
        new FileInputStream(file).read(); // resource-leak
        new Source(file).in.read(); // resource-leak
        new Forgetful().close();
        list(Path.of(".")).count(); // resource-leak
        new BufferedInputStream(new Shield(Files.newInputStream(file.toPath()))).close(); // resource-leak
        try { failWhileOpen(); } catch (NumberFormatException expected) {}
    }

    static void failWhileOpen() throws IOException {
        Reader in = new FileReader(file); // resource-leak
        Integer.parseInt("x");
        in.close();
    }

    static void executors() throws Exception {
        SHARED.submit(() -> 1).get();
        Executors.unconfigurableExecutorService(Executors.newFixedThreadPool(1)).shutdown();
        Stream.of(Executors.newSingleThreadExecutor()).forEach(ExecutorService::shutdownNow);
        Executors.newFixedThreadPool(1).submit(() -> 1).get(); // executor-leak
        new ScheduledThreadPoolExecutor(1).submit(() -> 1).get(); // executor-leak
    }

    static void acquire(Lock lock) { lock.lock(); }

    static void returnEarly(Lock lock, boolean isEarly) {
        lock.lock(); // lock-leak
        if (isEarly) return;
        lock.unlock();
    }

    static void locks() throws Exception {
        Lock lock = new ReentrantLock();
        acquire(lock);
        if (lock.tryLock()) lock.unlock();
        try (AutoCloseable held = lock::unlock) { returnEarly(lock, false); }
        lock.lock();
        returnEarly(lock, true);
        lock.unlock();
        acquire(new ReentrantReadWriteLock().readLock()); // lock-leak
        StampedLock stamped = new StampedLock();
        stamped.unlock(stamped.writeLock());
        stamped.readLock(); // lock-leak
        stamped.tryWriteLock();
    }

    static class Point {
        int x, visits;
        final List<String> tags = new ArrayList<>();

        int x() { return x; }

        public int hashCode() { return Objects.hash(x(), tags); }

        public boolean equals(Object other) { return other instanceof Point point && point.x == x && point.tags.equals(tags); }
    }

    static void keys() {
        Point point = new Point();
        Set<Point> set = new HashSet<>();
        set.add(point);
        point.visits++;
        point.x = 1;
        point.x = 0;
        set.remove(new Point());
        point.x = 2;
        set.add(point);
        set.removeIf(any -> true);
        point.x = 3;
        new HashSet<>(List.of(point));
        point.x = 4;
        set.add(point);
        point.x = 5; // hash-key
        set.size();

        Map<Point, String> map = new ConcurrentHashMap<>();
        map.put(point, "");
        point.tags.add("new"); // hash-key
        map.get(point);

        List<String> list = new ArrayList<>();
        Map<Object, String> byList = new HashMap<>(), byIdentity = new IdentityHashMap<>();
        byList.put(list, "");
        byIdentity.put(list, "");
        list.add("more"); // hash-key
        byIdentity.get(list);
        byList.get(list);
    }

    static class Bundle implements Closeable {
        final InputStream[] parts;

        Bundle(InputStream[] parts) { this.parts = parts; }

        static Bundle open() throws IOException { return new Bundle(new InputStream[] {new FileInputStream(file)}); }

        public void close() throws IOException { parts[0].close(); }
    }

    static Optional<Reader> maybe() throws IOException { return Optional.of(new FileReader(file)); }

    static void unseenHolders() throws Exception {
        maybe().get().read(); // resource-leak
        Bundle.open().close();
        Bundle.open(); // resource-leak
        new SequenceInputStream(Collections.enumeration(List.of(new FileInputStream(file)))).close();
        BufferedInputStream.class.getConstructor(InputStream.class).newInstance(new FileInputStream(file)).close();
        Stream.of(Path.of(".")).flatMap(folder -> list(folder).limit(1)).count();
        Stream.of(Path.of(".")).forEach(folder -> list(folder).count()); // resource-leak
    }

    static class Session implements AutoCloseable {
        boolean isClosed;

        public void close() { isClosed = true; }
    }

    static class Idle implements AutoCloseable {
        final Executor worker = new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

        public void close() {}
    }

    static void ownResources() {
        new Session().close();
        new Session(); // resource-leak
        new Idle().close();
        new Idle();
    }

    static void limited(Semaphore slots, boolean isEarly) throws InterruptedException {
        slots.acquire(); // lock-leak
        if (isEarly) return;
        slots.release();
    }

    static void produce(Semaphore room, Semaphore items) throws InterruptedException {
        room.acquire();
        items.release();
    }

    static AutoCloseable guard(Lock lock) {
        lock.lock();
        return lock::unlock;
    }

    static void timersAndPermits() throws Exception {
        Stream.of(new Timer()).forEach(Timer::cancel);
        new Timer(true);
        new Timer(); // executor-leak
        Semaphore slots = new Semaphore(2);
        limited(slots, false);
        limited(slots, true);
        produce(new Semaphore(1), new Semaphore(0));
        guard(new ReentrantLock()).close();
        guard(new ReentrantLock()); // lock-leak
    }

    static void wrappers() throws IOException {
        OutputStream inner = new BufferedOutputStream(new ByteArrayOutputStream());
        new OutputStreamWriter(inner).close();
        inner.write(1); // close
        Writer writer = new BufferedWriter(new StringWriter());
        PrintWriter outer = new PrintWriter(writer);
        writer.close();
        outer.print(""); // close
        new Scanner("one").next();
        List.of(1).iterator().next();
    }

    static void collected() {
        Point point = new Point();
        Set<Point> set = Stream.of(point).collect(Collectors.toSet());
        Set<Integer> other = Stream.of(point).distinct().map(Point::x).collect(Collectors.toSet());
        point.x = 1; // hash-key
        other.size();
        set.size();
        List<Integer> key = new ArrayList<>(List.of(2, 1));
        Map<Object, Integer> counts = Collections.synchronizedMap(new HashMap<>());
        counts.merge(key, 1, Integer::sum);
        Collections.sort(key); // hash-key
        counts.size();
        for (Integer number : key) if (number == 1) key.remove(number); // collection-iterator
    }

    static <T> T first(Collection<T> items) {
        return items.iterator().next(); // has-next
    }

    static void iterators() {
        Map<String, Integer> map = new TreeMap<>(Map.of("a", 1, "b", 2));
        if (!map.isEmpty()) map.values().iterator().next();
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
        Iterator<Integer> each = list.iterator();
        for (int left = list.size(); left > 0; left--) each.next();
        Iterator<Integer> inner = list.iterator();
        Iterator<Integer> outer = new Iterator<>() {
            public boolean hasNext() { return true; }

            public Integer next() { return inner.next(); }
        };
        if (outer.hasNext()) outer.next();
        first(new HashSet<>(List.of(1)));
        Set<Integer> set = new HashSet<>(List.of(1, 2));
        if (!set.isEmpty()) {
            Iterator<Integer> two = set.iterator();
            two.next();
            two.next(); // has-next
        }
    }
}
