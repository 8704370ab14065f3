package impostor;

/** The structure is right, but it finds its instance stale at every call. */
public class Singleton {
    static class Settings {
        private static Settings instance;
        private static boolean stale = true;

        private Settings() {}

        static Settings getInstance() {
            if (instance == null || stale) {
                instance = new Settings();
            }
            return instance;
        }
    }

    public static void run() {
        Settings.getInstance();
        Settings.getInstance();
    }
}
