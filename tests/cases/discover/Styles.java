import java.beans.PropertyChangeEvent;
import java.beans.PropertyChangeListener;
import java.beans.PropertyChangeSupport;
import java.io.BufferedReader;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.io.Reader;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

/** A little of each built-in style. */
public class Styles {
    record Source(PrintWriter out) {
        void run() {
            out.println("a");
            out.close();
        }
    }

    record Upper(Reader in, BlockingQueue<String> out) implements Callable<Void> {
        public Void call() throws Exception {
            out.put(new BufferedReader(in).readLine().toUpperCase());
            return null;
        }
    }

    record Sink(BlockingQueue<String> in) {
        void run() throws Exception {
            in.take();
        }
    }

    static class Sensor {
        final PropertyChangeSupport readings = new PropertyChangeSupport(this);
        final PropertyChangeSupport unused = new PropertyChangeSupport(this);

        void measure(int value) {
            readings.firePropertyChange("value", 0, value);
        }
    }

    static class Display implements PropertyChangeListener {
        public void propertyChange(PropertyChangeEvent event) {}
    }

    static class Accounts {
        void load(Connection connection) throws Exception {
            connection.prepareStatement("select * from account").execute();
        }
    }

    static class Page {
        void post(Connection connection) throws Exception {
            connection.createStatement().executeUpdate("delete from account");
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T stub(Class<T> type) {
        return (T) Proxy.newProxyInstance(Styles.class.getClassLoader(), new Class<?>[] {type}, (self, method, args) ->
            method.getReturnType() == int.class ? (Object) 1
                : method.getReturnType() == boolean.class ? (Object) true : stub(PreparedStatement.class));
    }

    public static void main(String[] args) throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open()) {
            server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), server.socket().getLocalPort());
            try (SocketChannel talker = SocketChannel.open(address); SocketChannel heard = server.accept();
                    SocketChannel listener = SocketChannel.open(address); SocketChannel told = server.accept()) {
                talker.write(ByteBuffer.allocate(1));
                heard.read(ByteBuffer.allocate(1));
                told.write(ByteBuffer.allocate(1));
                listener.read(ByteBuffer.allocate(1));
            }
        }

        PipedWriter writer = new PipedWriter();
        Source source = new Source(new PrintWriter(writer));
        BlockingQueue<String> queue = new LinkedBlockingQueue<>();
        Upper upper = new Upper(new PipedReader(writer), queue);
        source.run();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(upper);
        new Sink(queue).run();
        pool.shutdown();

        Sensor sensor = new Sensor();
        sensor.readings.addPropertyChangeListener("value", new Display());
        sensor.measure(1);
        sensor.measure(2);

        Connection connection = stub(Connection.class);
        new Accounts().load(connection);
        new Page().post(connection);
    }
}
