import java.io.IOException;
import java.io.PrintWriter;

/**
 * Opens, writes and closes objects in a seeded random order, and writes to every thousandth once it is closed.
 * Arguments: the number of objects, and perhaps a file for the same calls as a MonPoly log.
 */
public class Streams {
    static final int CALLS_PER_OBJECT = 20;
    static final int OPEN_AT_ONCE = 1000;

    static final class Stream {
        void open() {}

        void write() {}

        void close() {}
    }

    public static void main(String[] args) throws IOException {
        int count = Integer.parseInt(args[0]);
        PrintWriter log = args.length > 1 ? new PrintWriter(args[1]) : null;
        // All stay alive, so that a checker can forget none of them.
        Stream[] streams = new Stream[count];
        int[] calls = new int[count];
        int[] active = new int[OPEN_AT_ONCE];
        // A generator in place, as calls to the JDK's would be events too.
        long random = 42;
        int size = 0;
        for (int made = 0, time = 0; made < count || size > 0; time++) {
            while (made < count && size < active.length) {
                streams[made] = new Stream();
                active[size++] = made++;
            }
            random = random * 6364136223846793005L + 1442695040888963407L;
            int place = (int) ((random >>> 33) % size);
            int id = active[place];
            int step = calls[id]++;
            String name = step == 0 ? "open" : step == CALLS_PER_OBJECT - (id % 1000 == 0 ? 2 : 1) ? "close" : "write";
            if (name == "open") {
                streams[id].open();
            } else if (name == "close") {
                streams[id].close();
            } else {
                streams[id].write();
            }
            if (log != null) {
                log.println("@" + time + " " + name + "(" + id + ")");
            }
            if (calls[id] == CALLS_PER_OBJECT) {
                active[place] = active[--size];
            }
        }
        if (log != null) {
            log.close();
        }
    }
}
