package p;

import java.io.IOException;
import java.io.Reader;

/**
 * What Eclipse's compiler writes otherwise than javac. eclipse.jar holds its classes, from ecj 3.33:
 * java -jar ecj.jar -8 -g -d classes eclipse
 */
public class Features {
    class Inner {
        void run() {}
    }

    java.util.List<Features> children;

    void note(Object value) {}

    void each() {
        for (Features child : children) {
            child.each();
        }
    }

    String text(String start, int number) { return start + number; }

    void named(String name) {
        switch (name) {
            case "Aa": each(); break;
            case "BB": note(name); break;
            case "c": text(name, 2); break;
        }
    }

    void guarded(Reader reader) {
        try {
            reader.read();
        } catch (IOException failure) {
            note(reader);
        } finally {
            each();
        }
    }

    int resource(Reader given) throws IOException {
        try (Reader reader = given) {
            return reader.read();
        }
    }

    void resources(Reader one, java.io.Writer other) throws IOException {
        try (Reader reader = one; java.io.Writer writer = other) {
            each();
        }
        note(one);
    }

    void written(Reader reader, IOException first) {
        try {
            each();
        } catch (RuntimeException failure) {
            try {
                reader.close();
            } catch (IOException second) {
                first.addSuppressed(second);
            }
        }
    }

    Object local(int size) {
        class Local {
            Local(String name) { note(name + size); }
        }
        return new Local(null);
    }

    Inner anonymous() {
        return new Inner() {
            void run() { each(); }
        };
    }
}
