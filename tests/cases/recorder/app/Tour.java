package app;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.IntSupplier;

/** Each argument names a part of the language to run through. */
public class Tour {
    static int total;
    String label;
    int count;

    public static void main(String[] parts) throws Exception {
        for (String part : parts) {
            Tour.class.getDeclaredMethod(part).invoke(new Tour());
        }
    }

    static double mix(int a, Object b, long c, boolean d, String e, float f, char g, Object h, Object i) {
        return a + c + f;
    }

    void values() {
        total = 7;
        label = "plain";
        System.out.println(mix(-1, this, 1L << 40, true, "text", 0.5f, 'A', null, this));
    }

    void fail(int depth) {
        if (depth == 0) {
            Integer.parseInt("x");
        }
        fail(depth - 1);
    }

    void exceptions() {
        try {
            fail(1);
        } catch (NumberFormatException expected) {
            System.out.println(expected.getStackTrace()[3]);
        }
        try {
            synchronized (this) {
                label.substring(1, 2);
            }
        } catch (NullPointerException expected) {
            System.out.println(expected.getMessage());
        }
    }

    static class Base {
        Base(int size) {
            if (size < 0) {
                throw new IllegalArgumentException();
            }
            prepare();
        }

        void prepare() {}
    }

    class Derived extends Base {
        int ready;

        Derived(int size) {
            super(size > 5 ? new Base(0).hashCode() & 0 : size);
        }

        @Override
        void prepare() {
            ready = 1;
        }
    }

    static class Names extends HashSet<String> {
        private static final long serialVersionUID = 1;

        Names() {
            super(List.of("a"));
        }

        @Override
        public boolean add(String name) {
            return super.add(name);
        }
    }

    enum Size {
        SMALL(1);

        Size(int weight) {}
    }

    void constructors() {
        new Derived(6);
        try {
            new Derived(-1);
        } catch (IllegalArgumentException expected) {
            new Names();
        }
        System.out.println(Size.SMALL);
    }

    int next() {
        return ++count;
    }

    void lambdas() {
        IntSupplier supplier = () -> next();
        supplier.getAsInt();
        List<Runnable> jobs = new ArrayList<>();
        jobs.add(this::next);
        jobs.forEach(Runnable::run);
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, args) -> null);
        ((Runnable) proxy).run();
    }

    synchronized void bump() {
        count++;
    }

    void threads() throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int made = 0; made < 4; made++) {
            Runnable job = () -> {
                for (int round = 0; round < 2000; round++) {
                    bump();
                }
            };
            boolean isVirtual = made % 2 == 0 && Runtime.version().feature() >= 21;
            if (isVirtual) {
                threads.add((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, job));
            } else {
                threads.add(new Thread(job, "worker"));
                threads.get(made).start();
            }
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(count);
    }

    public static class Plugin implements Runnable {
        @Override
        public void run() {
            System.out.println("plugin");
        }
    }

    void loaders() throws Exception {
        URL[] here = {Tour.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader isolated = new URLClassLoader(here, null)) {
            ((Runnable) isolated.loadClass("app.Tour$Plugin").getConstructor().newInstance()).run();
        }
    }

    int dive(int depth) {
        synchronized (this) {
            return dive(new int[] {depth}.clone()[0] + 1);
        }
    }

    void overflow() {
        for (int round = 0; round < 3; round++) {
            try {
                dive(0);
            } catch (StackOverflowError expected) {
                System.out.println(next());
            }
        }
    }

    void garbage() throws Exception {
        for (int made = 0; made < 5000; made++) {
            new Base(made);
        }
        System.gc();
    }

    void streams() throws IOException {
        try (OutputStream out = new FilterOutputStream(new ByteArrayOutputStream()) {}) {
            out.write(1);
        }
    }

    void echo() throws IOException {
        System.in.transferTo(System.out);
        System.err.println("to stderr");
    }

    void exit() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::next, "hook"));
        System.exit(3);
    }

    void halt() throws Exception {
        System.in.read();
        Runtime.getRuntime().halt(9);
    }
}
