public class Broken {
    private static Broken instance;

    private Broken() {}

    public static Broken getInstance() {
        if (instance == null) {
            instance = new Broken();
        }
        missing.Library.log();
        return instance;
    }
}
