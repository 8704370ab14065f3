package app;

import db.Table;

public class Page {
    void show(java.util.List<String> rows) {
        Table.wipe();
    }

    Runnable later() {
        return new Runnable() {
            public void run() {
                Table.wipe();
            }
        };
    }
}
