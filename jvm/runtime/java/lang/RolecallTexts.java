package java.lang;

import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes from a string the parts that may be recorded, so that the rest never leaves the JVM. */
final class RolecallTexts {
    private final ConcurrentHashMap<String, Pattern> patterns = new ConcurrentHashMap<>();

    /** What the groups of {@code keep} match, joined; null if it does not match, and all if it is empty. */
    String kept(String text, String keep, RolecallTrack track) {
        track.busy = true;
        try {
            if (keep.isEmpty()) {
                return text;
            }
            Pattern pattern = patterns.get(keep);
            if (pattern == null) {
                pattern = Pattern.compile(keep);
                patterns.put(keep, pattern);
            }
            Matcher matcher = pattern.matcher(text);
            if (!matcher.find()) {
                return null;
            }
            StringBuilder kept = new StringBuilder();
            for (int group = 1; group <= matcher.groupCount(); group++) {
                kept.append(matcher.group(group) == null ? "" : matcher.group(group));
            }
            return kept.toString();
        } catch (IllegalArgumentException | StackOverflowError unfit) {
            // The program must not fail for it, and no text is the safe side.
            return null;
        } finally {
            track.busy = false;
        }
    }
}
