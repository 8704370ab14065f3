import java.util.*;

public class Library {
    public interface Codec { void encode(); }
    public static class Plain implements Codec { public void encode() {} } // is: entry
    static class Packed implements Codec { public void encode() {} } // is: entry

    private final Codec fixed = new Packed(); // holds: Library$Packed
    private Codec chosen = fixed; // holds: Library$Packed Library$Plain
    private final List<Codec> added = new ArrayList<>();

    public void choose(Codec codec) { chosen = codec; } // is: entry
    public void add(Codec codec) { added.add(codec); }
    public void write() {
        fixed.encode(); // calls: Library$Packed.encode
        chosen.encode(); // calls: Library$Packed.encode Library$Plain.encode
        added.get(0).encode(); // calls: Library$Packed.encode Library$Plain.encode
        helper();
    }
    public void fill(List<Codec> codecs) {
        codecs.add(new Plain());
        sink(codecs.get(0)); // gets: Plain
    }
    private void helper() {} // is: reachable
    void unused() {} // is: none
    static void sink(Object value) {}
}
