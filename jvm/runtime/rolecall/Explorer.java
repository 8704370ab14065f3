package rolecall;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.BaseStream;

/**
 * Looks at everything that a client can get out of a test's values: through getters, and through what those return.
 * A path is a statement's number and then its steps: a getter's number, {@code [index]}, or {@code *key}.
 */
final class Explorer {
    private static final int LOOKS = 600;
    private static final int ITEMS = 64;
    private static final int CHARACTERS = 4096;

    private record Place(String path, Object value) {}

    /** Paths and descriptions in turns. */
    final List<String> found = new ArrayList<>();

    private final Subject.Loader loader;
    private final ArrayDeque<Place> pending = new ArrayDeque<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    Explorer(Subject.Loader loader, Object[] values) {
        this.loader = loader;
        for (int index = values.length - 1; index >= 0; index--) {
            pending.add(new Place(Integer.toString(index), values[index]));
        }
        while (!pending.isEmpty() && found.size() < 2 * LOOKS && !RolecallBranches.isSpent()) {
            Place place = pending.poll();
            try {
                if (place.value != null && seen.add(place.value)) {
                    explore(place.path, place.value);
                }
            } catch (IOException | ReflectiveOperationException | RuntimeException | Error unreadable) {
                // Only the paths that both versions have are compared.
            }
        }
    }

    private void add(String path, Object value) {
        found.add(path);
        found.add(Describer.describe(value));
        pending.add(new Place(path, value));
    }

    private void explore(String path, Object value) throws IOException, ReflectiveOperationException {
        for (Map.Entry<Integer, Method> getter : loader.getters(value.getClass()).entrySet()) {
            try {
                add(path + " " + getter.getKey(), getter.getValue().invoke(value));
            } catch (InvocationTargetException thrown) {
                // Whether it may be called now is for a statement of a test to find out.
            }
        }
        if (value instanceof Object[] array) {
            items(path + " [", Arrays.asList(array).iterator());
        } else if (value instanceof List<?> list) {
            items(path + " [", list.iterator());
        } else if (value instanceof Map<?, ?> map) {
            map.entrySet().stream().limit(ITEMS).filter(entry -> entry.getKey() instanceof String)
                    .forEach(entry -> add(path + " *" + entry.getKey().hashCode(), entry.getValue()));
        } else if (value instanceof Optional<?> optional) {
            items(path + " *", optional.stream().iterator());
        } else if (value instanceof Iterable<?> items && !(value instanceof Set || value instanceof java.nio.file.Path)) {
            items(path + " *", items.iterator());
        } else if (value instanceof BaseStream<?, ?> stream) {
            items(path + " *", stream.iterator());
        } else if (value instanceof Iterator<?> items) {
            items(path + " *", items);
        } else if (value instanceof Enumeration<?> items) {
            items(path + " *", items.asIterator());
        } else if (value instanceof InputStream in && value.getClass().getClassLoader() == loader) {
            add(path + " *", in.readNBytes(CHARACTERS));
        } else if (value instanceof Reader in && value.getClass().getClassLoader() == loader) {
            StringBuilder text = new StringBuilder();
            for (int letter = in.read(); letter >= 0 && text.length() < CHARACTERS; letter = in.read()) {
                text.append((char) letter);
            }
            add(path + " *", text);
        }
    }

    private void items(String path, Iterator<?> items) {
        int count = 0;
        for (; count < ITEMS && items.hasNext(); count++) {
            add(path + count, items.next());
        }
        add(path + "count", count);
    }
}
