package p;

import java.util.concurrent.ExecutorService;

class Corners {
    static class open {
        void run() {}
    }

    int text;

    void take(int number) {}

    void take(char letter) {}

    void take(String words) {}

    void keywordsAsTypes(open[] all) {
        open first = all[0];
        first.run();
        for (open each : all) each.run();
    }

    void constantConditional(boolean which, char letter) {
        take(which ? letter : (true ? 1 : 2));
    }

    void loopsThatNeverEndNormally(ExecutorService pool, Object value, boolean again) {
        pool.submit(() -> { do { throw new Error(); } while (again); });
        pool.submit(() -> { do { continue; } while (again); });
        if (!(value instanceof String text)) do { return; } while (again);
        take(text);
    }
}
