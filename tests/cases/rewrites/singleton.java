import java.util.*;

class Config {
    private static Config instance;
    private final Map<String, String> values = new HashMap<>();
    private Config() {}
    static synchronized Config getInstance() {
        if (instance == null) instance = new Config();
        return instance;
    }
    String value(String key) { return values.get(key); }
}
