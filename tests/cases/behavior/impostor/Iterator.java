package impostor;

/** The structure is right, but it says that it has more exactly when it has not. */
public class Iterator {
    static class WordIterator implements java.util.Iterator<String> {
        private final String[] words = {"a", "b"};
        private int position;

        public boolean hasNext() { return position >= words.length; }
        public String next() { return words[position++]; }
    }

    public static void run() {
        WordIterator words = new WordIterator();
        words.hasNext();
        words.next();
    }
}
