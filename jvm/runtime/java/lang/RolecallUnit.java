package java.lang;

import java.io.DataInput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;

/** What the rewriter says of one class. Its definition enters a trace only if the class is used. */
public final class RolecallUnit {
    private static final ArrayList<RolecallUnit> BY_POINT = new ArrayList<>();
    private static final HashMap<String, RolecallUnit> BY_NAME = new HashMap<>();

    final int firstPoint;
    final int pointCount;
    final int[] methods;
    final byte[] definition;
    private final Entry[] entries;

    /** The point of a method's entry. */
    static final class Entry {
        final int signature;
        final int point;
        /** What to keep of its strings; null if they are not recorded. */
        final String keep;

        Entry(DataInput in) throws IOException {
            signature = in.readInt();
            point = in.readInt();
            keep = in.readInt() == 0 ? null : new String(readBytes(in), StandardCharsets.UTF_8);
        }
    }

    private RolecallUnit(DataInput in) throws IOException {
        firstPoint = in.readInt();
        pointCount = in.readInt();
        methods = new int[in.readInt()];
        for (int index = 0; index < methods.length; index++) {
            methods[index] = in.readInt();
        }
        definition = readBytes(in);
        entries = new Entry[in.readInt()];
        for (int index = 0; index < entries.length; index++) {
            entries[index] = new Entry(in);
        }
    }

    private static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    Entry entryOf(int signature) {
        for (Entry entry : entries) {
            if (entry.signature == signature) {
                return entry;
            }
        }
        return null;
    }

    /** With no loader, the unit is that of every class of its name. Where the JDK is traced, mute first. */
    public static void register(String name, ClassLoader loader, DataInput in) throws IOException {
        RolecallUnit unit = new RolecallUnit(in);
        String key = key(name, loader);
        RolecallRecorder recorder = RolecallTrack.recorder;
        if (recorder != null) {
            RolecallRecorder.reserveStack();
            recorder.threads.lock();
        }
        try {
            BY_POINT.add(countUpTo(unit.firstPoint), unit);
            BY_NAME.put(key, unit);
        } finally {
            if (recorder != null) {
                recorder.threads.locked = 0;
            }
        }
    }

    private static String key(String name, ClassLoader loader) {
        return loader == null ? name : name + " " + System.identityHashCode(loader);
    }

    static RolecallUnit of(Class<?> type) {
        return BY_NAME.getOrDefault(key(type.getName(), type.getClassLoader0()), BY_NAME.get(type.getName()));
    }

    static RolecallUnit at(int point) {
        return BY_POINT.get(countUpTo(point) - 1);
    }

    private static int countUpTo(int point) {
        int low = 0;
        for (int high = BY_POINT.size(); low < high;) {
            int middle = low + high >>> 1;
            if (BY_POINT.get(middle).firstPoint <= point) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
