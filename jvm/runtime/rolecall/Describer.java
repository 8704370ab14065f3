package rolecall;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a client can see of a value without calling the code under test: its contents, or else its class. */
final class Describer {
    private static final int DEPTH = 3;
    private static final int ITEMS = 64;
    private static final int LENGTH = 4096;

    private Describer() {}

    static String describe(Object value) {
        try {
            return describe(value, DEPTH);
        } catch (RuntimeException | Error unreadable) {
            return "?";
        }
    }

    private static String describe(Object value, int depth) {
        String text = whole(value, depth);
        return text.length() > LENGTH ? text.substring(0, LENGTH) + "... (hash " + text.hashCode() + ")" : text;
    }

    private static String whole(Object value, int depth) {
        if (value == null) {
            return "null";
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        Class<?> type = value.getClass();
        boolean isJdk = type.getClassLoader() == null && !type.isHidden();
        if (isJdk && (value instanceof CharSequence || value instanceof Character)) {
            return "\"" + value + "\"";
        } else if (isJdk && (value instanceof Number || value instanceof Boolean || value instanceof Class)) {
            return value.toString();
        } else if (depth == 0) {
            return "...";
        }
        List<String> parts = new ArrayList<>();
        if (type.isArray()) {
            for (int index = 0; index < Math.min(ITEMS, Array.getLength(value)); index++) {
                parts.add(describe(Array.get(value, index), depth - 1));
            }
            return Array.getLength(value) + parts.toString();
        } else if (isJdk && value instanceof Map<?, ?> map) {
            return whole(map.entrySet(), depth + 1);
        } else if (isJdk && value instanceof Map.Entry<?, ?> entry) {
            return describe(entry.getKey(), depth - 1) + "=" + describe(entry.getValue(), depth - 1);
        } else if (value instanceof Optional<?> optional) {
            return "Optional[" + describe(optional.orElse(null), depth - 1) + "]";
        } else if (isJdk && value instanceof Collection<?> items) {
            for (var next = items.iterator(); next.hasNext() && parts.size() < ITEMS;) {
                parts.add(describe(next.next(), depth - 1));
            }
            if (value instanceof Set) {
                Collections.sort(parts);
            }
            return items.size() + parts.toString();
        }
        // Which class does the work behind an interface is the code's own business.
        boolean isNamed = Modifier.isPublic(type.getModifiers()) && !java.lang.reflect.Proxy.isProxyClass(type);
        return isNamed && !isJdk || value instanceof Throwable ? "a " + type.getName() : "an object";
    }
}
