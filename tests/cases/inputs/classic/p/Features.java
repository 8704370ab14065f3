package p;

import java.io.IOException;
import java.io.Reader;
import java.util.*;
import java.util.function.*;

/** Everything that javac compiles to code of its own, up to Java 8. */
public class Features implements Comparable<Features> {
    @interface Tag {
        String[] names();

        Colour colour();

        Class<?> type();
    }

    enum Colour {
        RED(1) {
            int weight() { return 2; }
        },
        GREEN(2);

        Colour(int shade) { note(shade); }

        int weight() { return 1; }
    }

    class Inner {
        private Inner(String name) { secret = name; }

        String reveal() { return hidden(secret); }
    }

    static class Checked {
        void check(int value) { assert value > 0; }
    }

    private final List<Features> children = new ArrayList<>();
    private final Map<String, Inner> named = new HashMap<>();
    private final Runnable initial = new Runnable() {
        public void run() { note(secret); }
    };
    private String secret;
    private static Features instance;

    static void note(Object value) {}

    static void all(String format, Object... values) {}

    private String hidden(String text) { return text; }

    @Tag(names = {"a", "b"}, colour = Colour.RED, type = int[].class)
    public int compareTo(Features other) { return other.compareTo(this); }

    static Features instance() {
        if (instance == null) {
            synchronized (Features.class) {
                if (instance == null) {
                    instance = new Features();
                }
            }
        }
        return instance;
    }

    Inner make(String name) { return new Inner(name); }

    void each() {
        for (Features child : children) {
            child.each();
        }
    }

    void lambdas(Features other) {
        children.forEach(child -> child.compareTo(other));
        children.forEach(Features::each);
        Supplier<Features> supplier = Features::new;
        Runnable bound = other::each;
        named.computeIfAbsent(secret, key -> new Inner(key));
    }

    boolean both(Features other) { return other != null && other.both(this); }

    void constant() { int most = Thread.MAX_PRIORITY; }

    String text(int number, Features other) { return secret + number + other; }

    int boxed(Integer number) {
        note(number + 1);
        return number;
    }

    void switches(Colour colour, String name) {
        switch (colour) {
            case RED: each(); break;
            default: note(name);
        }
        switch (name) {
            case "a": instance(); break;
            case "b": make(name); break;
        }
    }

    void guarded(Reader reader) {
        try {
            reader.read();
        } catch (IOException failure) {
            all(secret, reader, this);
        } finally {
            each();
        }
    }

    int resource(Reader given) throws IOException {
        try (Reader reader = given) {
            return reader.read();
        }
    }

    void keepsTheFirstFailure(Throwable second) {
        Throwable first = null;
        try {
            each();
        } catch (Throwable failure) {
            first = failure;
            throw failure;
        } finally {
            instance();
            second.addSuppressed(first);
        }
    }

    Object flows(Object first, long count, Object second) {
        Object last = first;
        while (count-- > 0) {
            note(last);
            if (first == second || count > 3) {
                last = second;
            } else {
                last = make(null);
            }
        }
        return last;
    }

    Object local(int size) {
        class Local {
            Local(String name) { hidden(name + size); }
        }
        return new Local(secret);
    }
}
