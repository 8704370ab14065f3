import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;

/** Uses the database of each URL that it is given, through a driver that does nothing. */
public class Connect {
    static <T> T fake(Class<T> type, Object answer) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, m, a) -> answer));
    }

    static Connection getConnection(String url, String user, String password) {
        return fake(Connection.class, fake(Statement.class, true));
    }

    public static void main(String[] urls) throws Exception {
        for (String url : urls) {
            getConnection(url, "app", "s3cret").createStatement().execute("ALTER USER app PASSWORD 's3cret'");
        }
    }
}
