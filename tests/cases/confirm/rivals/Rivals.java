/** Each has the structure of a pattern and its basic behaviour, and is something else. */
public class Rivals {
    public static class Position {
        final int index;

        Position(int index) { this.index = index; }
    }

    /** A cursor, and no builder. */
    public static class Scanner {
        private int index;
        private int line;

        public void setIndex(int index) { this.index = index; }
        public void setLine(int line) { this.line = line; }
        public Position position() { return new Position(index + line); }
    }

    public static Position scan(Scanner scanner) {
        scanner.setIndex(1);
        scanner.setLine(2);
        return scanner.position();
    }

    /** A composite of conditions, and no chain. */
    public interface Matcher {
        boolean matches(char letter);
    }

    public static class Digit implements Matcher {
        public boolean matches(char letter) { return Character.isDigit(letter); }
    }

    public static class Either implements Matcher {
        private final Matcher first;
        private final Matcher second;

        public Either(Matcher first, Matcher second) { this.first = first; this.second = second; }
        public boolean matches(char letter) { return first.matches(letter) || second.matches(letter); }
    }

    /** A spare object, and no singleton. */
    public static class Buffer {
        private static final Buffer INSTANCE = new Buffer();

        private Buffer() {}
        public static Buffer get(boolean isShared) { return isShared ? INSTANCE : new Buffer(); }
    }

    public interface Listener {
        void changed();
    }

    /** A model, and no visitor. */
    public interface Model {
        void addListener(Listener listener);
    }

    public static class Numbers implements Model {
        private Listener listener;

        public void addListener(Listener listener) { this.listener = listener; }
    }

    public static class View implements Listener {
        Model model;

        public void show(Model model) { this.model = model; model.addListener(this); }
        public void changed() {}
    }

    public static class WideView extends View {
        @Override public void show(Model model) { this.model = model; model.addListener(this); }
    }

    /** A convenience, and no template method. */
    public abstract static class Series {
        public abstract int getCount();
        public boolean isEmpty() { return getCount() == 0; }
    }

    public static class Pair extends Series {
        public int getCount() { return 2; }
    }
}
