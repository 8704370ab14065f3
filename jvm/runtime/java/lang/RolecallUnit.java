package java.lang;

import java.io.DataInput;
import java.io.IOException;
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

    private RolecallUnit(DataInput in) throws IOException {
        firstPoint = in.readInt();
        pointCount = in.readInt();
        methods = new int[in.readInt()];
        for (int index = 0; index < methods.length; index++) {
            methods[index] = in.readInt();
        }
        definition = new byte[in.readInt()];
        in.readFully(definition);
    }

    /** Units must come in the order of their points, on a muted thread. */
    public static void register(String name, ClassLoader loader, DataInput in) throws IOException {
        RolecallUnit unit = new RolecallUnit(in);
        String key = key(name, loader);
        RolecallRecorder recorder = RolecallTrack.recorder;
        if (recorder != null) {
            RolecallRecorder.reserveStack();
            recorder.threads.lock();
        }
        try {
            BY_POINT.add(unit);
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
        return BY_NAME.get(key(type.getName(), type.getClassLoader0()));
    }

    static RolecallUnit at(int point) {
        int low = 0;
        for (int high = BY_POINT.size(); high - low > 1;) {
            int middle = low + high >>> 1;
            if (BY_POINT.get(middle).firstPoint <= point) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return BY_POINT.get(low);
    }
}
