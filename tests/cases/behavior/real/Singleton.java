package real;

public class Singleton {
    static class Settings {
        private static Settings instance;

        private Settings() {}

        static Settings getInstance() {
            if (instance == null) {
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
