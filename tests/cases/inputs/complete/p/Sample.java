package p;

import java.util.*;

/** Not a part of the span. */
@Tag(value = "b", sizes = {})
@Tag(value = "a", note = @Tag.Note(of = int[].class))
public class Sample {
    static final String NAME = "na" + "me";
    static final char MARK = '\t';

    record Point(@Tag("x") int x, @Tag.OnField int y) {}

    class Inner {
        Inner(long first, @Tag("inner") Map<String, List<Tag>> second) {}
    }

    void annotated(@Tag.Both String one, @Tag.OnType String two, List<@Tag.OnType String> three) {}

    void take(boolean b, char c, int i, long l, float f, double d, String s, Class<?> k) {}

    void literals() {
        take(true, 'x', -0x10, 1L, 2f, 0.5e1, "a\"\u00e9\n", Map.Entry[].class);
        take(false, '\u4e2d', 100_000, -9_000_000_000L, 0.1f, -0.0, """
            two
             lines""", Sample.class);
    }

    String implied(List<Tag> tags, Tag[] array, String text, int n) {
        for (Tag tag : tags) text = text + "tag " + tag + n;
        for (Tag tag : array) text += tag;
        return text;
    }

    boolean forks(int n, String s) {
        if (n > 0 && s != null || n < -5) n = s.isEmpty() ? 1 : 2;
        while (n < 9) n++;
        switch (n) { case 1: case 2: n++; break; case 3: n--; break; default: n = 0; }
        switch (s) { case "a": n++; break; case "b": n--; }
        Runnable later = () -> { if (s == null) throw new Error(); };
        return n > 3;
    }

    void catches() {
        try {
            new Date().getYear();
        } catch (IllegalStateException | AssertionError e) {
            e.printStackTrace();
        } catch (ClassCastException e) {
        } catch (ArithmeticException e) { // cannot happen
        } catch (RuntimeException ignored) {
        }
    }
}
