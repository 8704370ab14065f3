import java.util.*;

class Snapshot { // $ memento
    private final String text;
    Snapshot(String text) { this.text = text; }
    String text() { return text; }
    int length() { return text.length() + 1; }
    boolean isBlank() { return text.trim().isEmpty(); }
}
class Editor { // $ originator
    private String text;
    Snapshot save() { return new Snapshot(text); }
    void restore(Snapshot snapshot) { text = snapshot.text(); }
}
class History { final Deque<Snapshot> earlier = new ArrayDeque<>(); }
