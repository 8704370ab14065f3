package p;

import java.io.Serializable;
import java.util.*;

class Overloads {
    static final int LETTER = 'a' + 1;

    void m(byte value) {}
    void m(short value) {}
    void m(char value) {}
    void m(int value) {}
    void m(long value) {}
    void m(double value) {}
    void m(boolean value) {}
    void m(Object value) {}
    void m(String value) {}
    void m(Number value) {}
    void m(int... values) {}

    void boxed(long value) {}
    void boxed(Integer value) {}
    void spread(Object... values) {}
    void spread(String first, Object... values) {}
    void array(Object value) {}
    void array(Object[] values) {}
    void array(Serializable[] values) {}
    <T> void generic(T value) {}
    <T> void generic(Collection<T> values) {}
    <T extends Comparable<T>> void generic(List<T> values) {}

    void phases(byte b, short s, char c, Integer i, Long l, boolean flag, String text, int[] numbers) {
        m(b);
        m(b + b);
        m(c);
        m(+c);
        m(c++);
        m(b << l);
        m(1f);
        m(i);
        m(i + l);
        m(text + 1);
        m(1, 2);
        m();
        m(numbers);
        m(numbers.length);
        m(numbers.clone()[0]);
        m(flag & flag);
        m(flag ? b : s);
        m(flag ? c : 0);
        m(flag ? LETTER : c);
        m(flag ? c : 100_000);
        m(flag ? c : LETTER * 2 - (int) 'a');
        m(flag ? b : 'z' + 10);
        m(flag ? i : 1.0);
        m(flag ? i : l);
        m((Object) (flag ? 1 : null));
        m((i) - 1);
        m((numbers.length) + 1L);
        m((text) + 1 * 2);
        m((char) -1);
        m(0xFFFF_FFFFL);
        boxed(1);
        boxed(i);
        spread(1, 2);
        spread(text, 2);
        array(numbers);
        array(new String[0]);
        array(new List[0]);
        generic(text);
        generic(new HashSet<String>());
        generic(new ArrayList<String>());
        generic(new ArrayList<Object>());
        new ArrayList<Integer>().remove(1);
        new ArrayList<Integer>().remove(i);
        new StringBuilder().append(c).append(text.toCharArray()).append(numbers).append(flag ? text : i);
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    void raw(List list, Map<String, ? extends Number> map, Class<?> type, Enum<?> constant) {
        m(list.get(0));
        m(Collections.max(list));
        m(map.get(""));
        m(type.cast(list));
        m("".getClass().getName());
        constant.getDeclaringClass().getEnumConstants()[0].ordinal();
        for (var entry : map.entrySet()) {
            m(entry.getKey());
            m(entry.getValue().intValue());
        }
    }
}
