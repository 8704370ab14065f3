import java.util.*;

interface Token {}
class Star { // $ originator
    private int age;
    private static class Inside implements Token { int age; } // $ memento
    Token save() { Inside inside = new Inside(); inside.age = age; return inside; } // $ create_memento
    void restore(Token token) { age = ((Inside) token).age; } // $ set_memento
}
class Sky { // $ caretaker
    private final Deque<Token> past = new ArrayDeque<>();
    void mark(Star star) { past.push(star.save()); }
    void rewind(Star star) { star.restore(past.pop()); }
}

class Board { // $ originator
    private List<String> pieces = new ArrayList<>();
    record Snapshot(List<String> pieces) {} // $ memento
    Snapshot save() { return new Snapshot(new ArrayList<>(pieces)); }
    void restore(Snapshot snapshot) { pieces = new ArrayList<>(snapshot.pieces()); }
}

class Scanner { // $ originator
    private int position;
    class Mark { final int at = position; } // $ memento
    Mark mark() { return new Mark(); }
    void reset(Mark mark) { position = mark.at; }
}
