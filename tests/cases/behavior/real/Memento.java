package real;

public class Memento {
    static class Snapshot {
        final int cursor;

        Snapshot(int cursor) { this.cursor = cursor; }
    }

    static class Editor {
        private int cursor;

        Snapshot save() { return new Snapshot(cursor); }
        void restore(Snapshot snapshot) { cursor = snapshot.cursor; }
    }

    public static void run() {
        Editor editor = new Editor();
        Snapshot saved = editor.save();
        editor.restore(saved);
    }
}
