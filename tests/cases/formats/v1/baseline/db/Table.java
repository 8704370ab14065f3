package db;

public class Table {
    app.Page page;

    public static void wipe() {}
}
