import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;

/** Fills, iterates and changes a set. With an argument, it goes on with an iterator after a change. */
public class Sets {
    public static void main(String[] args) {
        Set<Integer> set = new HashSet<>();
        for (int round = 0; round < 2; round++) {
            set.add(2 * round);
            set.add(2 * round + 1);
            Iterator<Integer> numbers = set.iterator();
            while (numbers.hasNext()) {
                numbers.next();
            }
        }
        Iterator<Integer> numbers = set.iterator();
        set.add(9);
        if (args.length > 0) {
            try {
                numbers.next();
            } catch (java.util.ConcurrentModificationException expected) {
                // The program hides its fault.
            }
        }
    }
}
