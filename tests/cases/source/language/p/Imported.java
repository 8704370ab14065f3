package p;

import static p.Imported.ByName.take;
import static p.Imported.OnDemand.*;

class Imported {
    static class ByName {
        static void take(CharSequence text) {}
    }

    static class OnDemand {
        static void take(String text) {}

        static void count(int number) {}

        static void count(short number) {}
    }

    void choose(int which, byte small, short larger) {
        take("the import by name wins, though the other is more specific");
        var narrow = switch (which) { case 0 -> small; default -> larger; };
        count(narrow);
    }
}
