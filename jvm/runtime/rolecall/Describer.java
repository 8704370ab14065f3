package rolecall;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** What a client can see of a value without calling the code under test: its contents, or else its class. */
final class Describer {
    private static final int DEPTH = 12;
    /** How many items are looked at in all, as a collection may hold itself many times. */
    private static final int ITEMS = 1 << 20;
    private static final int LENGTH = 4096;
    private static final Pattern IDENTITY =
            Pattern.compile("(?<![\\w$.])(?=[a-z0-9_.]*+[A-Z])[\\w$.]++(?:/0x\\p{XDigit}++)?;?@[0-9a-f]{5,8}\\b");

    /** The JDK's types whose {@code toString} tells what they hold, and runs no other code. */
    private static final List<Class<?>> SAYS_ITS_VALUE = List.of(Number.class, Boolean.class, Class.class,
            java.io.File.class, java.io.StringWriter.class, java.io.CharArrayWriter.class, java.net.URI.class,
            java.net.URL.class, java.nio.charset.Charset.class, java.nio.file.Path.class, java.time.ZoneId.class,
            java.time.temporal.TemporalAccessor.class, java.time.temporal.TemporalAmount.class, java.util.BitSet.class,
            java.util.Currency.class, java.util.Locale.class, java.util.OptionalDouble.class, java.util.OptionalInt.class,
            java.util.OptionalLong.class, java.util.StringJoiner.class, java.util.UUID.class,
            java.util.concurrent.atomic.AtomicBoolean.class, Pattern.class);

    private int itemsLeft = ITEMS;

    private Describer() {}

    /** Only of an exception that the code made itself: the JDK's messages name variables and inner workings. */
    static String message(Throwable thrown) {
        try {
            StackTraceElement[] frames = thrown.getStackTrace();
            boolean isOwn = frames.length > 0 && frames[0].getModuleName() == null;
            return !isOwn ? "" : thrown.getCause() == null ? "the message " + describe(thrown.getMessage()) : "a cause";
        } catch (RuntimeException | Error unreadable) {
            return "";
        }
    }

    static String describe(Object value) {
        try {
            return new Describer().describe(value, DEPTH);
        } catch (RuntimeException | Error unreadable) {
            return "?";
        }
    }

    /** What {@code Object.toString} gives differs from run to run, and may name an anonymous class. */
    private static String withoutIdentities(String text) {
        if (text.indexOf('@') < 0) {
            return text;
        }
        return IDENTITY.matcher(text).replaceAll("(an object)");
    }

    private String describe(Object value, int depth) {
        String text = whole(value, depth);
        return text.length() > LENGTH ? text.substring(0, LENGTH) + "... (hash " + text.hashCode() + ")" : text;
    }

    private String whole(Object value, int depth) {
        if (value == null) {
            return "null";
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        Class<?> type = value.getClass();
        ClassLoader loader = type.getClassLoader();
        boolean isJdk = (loader == null || loader == ClassLoader.getPlatformClassLoader()) && !type.isHidden();
        if (isJdk && (value instanceof CharSequence || value instanceof Character)) {
            return "\"" + withoutIdentities(value.toString()) + "\"";
        } else if (isJdk && value instanceof Date date) {
            return date.getTime() + " ms";
        } else if (isJdk && value instanceof Calendar calendar) {
            return ((Calendar) calendar.clone()).getTimeInMillis() + " ms in " + calendar.getTimeZone().getID();
        } else if (isJdk && value instanceof ByteArrayOutputStream bytes) {
            return whole(bytes.toByteArray(), DEPTH);
        } else if (isJdk && SAYS_ITS_VALUE.stream().anyMatch(kind -> kind.isInstance(value))) {
            return value.toString();
        } else if (depth == 0) {
            return "...";
        }
        List<String> parts = new ArrayList<>();
        if (type.isArray()) {
            for (int index = 0; index < Array.getLength(value) && itemsLeft-- > 0; index++) {
                parts.add(describe(Array.get(value, index), depth - 1));
            }
            return Array.getLength(value) + parts.toString();
        } else if (isJdk && value instanceof Map<?, ?> map) {
            return whole(map.entrySet(), depth + 1);
        } else if (isJdk && value instanceof Map.Entry<?, ?> entry) {
            return describe(entry.getKey(), depth - 1) + "=" + describe(entry.getValue(), depth - 1);
        } else if (value instanceof Optional<?> optional) {
            return "Optional[" + describe(optional.orElse(null), depth - 1) + "]";
        } else if (isJdk && value instanceof AtomicReference<?> reference) {
            return describe(reference.get(), depth - 1);
        } else if (isJdk && value instanceof Collection<?> items) {
            for (var next = items.iterator(); next.hasNext() && itemsLeft-- > 0;) {
                parts.add(describe(next.next(), depth - 1));
            }
            if (value instanceof Set) {
                Collections.sort(parts);
            }
            return items.size() + parts.toString();
        }
        // Which class does the work behind an interface is the code's own business.
        boolean isNamed = Modifier.isPublic(type.getModifiers()) && !java.lang.reflect.Proxy.isProxyClass(type)
                && !type.getName().contains(".internal.");
        return isNamed && !isJdk || value instanceof Throwable ? "a " + type.getName() : "an object";
    }
}
