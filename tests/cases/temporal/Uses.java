import java.io.*;
import java.util.*;
import java.util.concurrent.*;

/** Uses streams and collections rightly; with an argument, wrongly too. A comment names what each misuse breaks. */
public class Uses {
    interface Use { void run() throws Exception; }

    public static void main(String[] args) throws Exception {
        right();
        if (args.length > 0) {
            for (Use use : wrong()) {
                try {
                    use.run();
                } catch (IOException | ConcurrentModificationException expected) {
                    // The JDK notices some of them too.
                }
            }
        }
    }

    static List<Integer> list() { return new ArrayList<>(List.of(1, 2, 3, 4)); }

    static Map<Integer, Integer> map() { return new HashMap<>(Map.of(1, 1, 2, 2, 3, 3)); }

    static void right() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer out = new BufferedWriter(new OutputStreamWriter(new BufferedOutputStream(bytes)))) {
            out.write("text");
        }
        bytes.write(1);
        List<Integer> list = list();
        for (Iterator<Integer> each = list.iterator(); each.hasNext(); ) {
            if (each.next() % 2 == 0) each.remove();
        }
        for (ListIterator<Integer> each = list.listIterator(); each.hasNext(); ) each.add(each.next());
        for (int number : list) list.set(0, number);
        list.add(5);
        Set<Integer> set = new HashSet<>(list);
        for (int number : set) set.add(number);
        Map<Integer, Integer> map = map();
        for (int key : map.keySet()) map.put(key, 0);
        for (Iterator<Integer> each = map.values().iterator(); each.hasNext(); each.remove()) each.next();
        Map<Integer, Integer> shared = new ConcurrentHashMap<>(map());
        for (int key : shared.keySet()) shared.remove(key);
        List<Integer> copied = new CopyOnWriteArrayList<>(list);
        for (Integer number : copied) copied.remove(number);
    }

    static List<Use> wrong() {
        return List.of(
            () -> {
                OutputStream out = new BufferedOutputStream(new ByteArrayOutputStream());
                out.close();
                out.write(1); // close
            },
            () -> {
                Reader in = new StringReader("text");
                Thread closer = new Thread(() -> ((StringReader) in).close(), "closer");
                closer.start();
                closer.join();
                in.read(); // close
            },
            () -> {
                List<Integer> list = list();
                for (int number : list) list.add(number); // collection-iterator
            },
            () -> {
                Deque<Integer> queue = new LinkedList<>(list());
                for (int number : queue) queue.poll(); // collection-iterator
            },
            () -> {
                Map<Integer, Integer> map = map();
                for (int key : map.keySet()) map.put(-key, map.keySet().size()); // map-iterator
            },
            () -> {
                Map<Integer, Integer> map = new TreeMap<>(map());
                for (int value : map.values()) map.remove(3); // map-iterator
            },
            () -> {
                List<Integer> list = list();
                for (int number : list) Collections.sort(list); // collection-iterator
            },
            () -> {
                Map<Integer, Integer> map = map();
                for (int key : map.keySet()) map.computeIfAbsent(-key, any -> 0); // map-iterator
            },
            () -> {
                Iterator<Integer> each = list().iterator();
                if (each.hasNext()) each.next();
                each.next(); // has-next
            });
    }
}
