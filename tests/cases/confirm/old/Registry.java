import missing.Library;

/** From before Java 1.4, and with a library that is not at hand. */
public class Registry {
    private static Registry instance;
    private Library library;

    private Registry() {}

    public static Registry getInstance() {
        if (instance == null) {
            instance = new Registry();
        }
        assert("it exists", instance != null);
        return instance;
    }

    static void assert(String claim, boolean holds) {}

    void load() {
        library = Library.open("é");
    }
}
