import java.util.*;

record ReadOnly(Iterator<String> inner) implements Iterator<String> { // $ weak:concrete_iterator
    public boolean hasNext() { return inner.hasNext(); }
    public String next() { return inner.next(); }
}

class Letter {}
class Inbox implements Iterator<Letter> { // $ concrete_iterator
    private final List<Letter> letters = new ArrayList<>();
    private int read;
    void put(Letter letter) { letters.add(letter); }
    public boolean hasNext() { return read < letters.size(); }
    public Letter next() { return letters.get(read++); }
}
