import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Set;

/** Makes, uses and drops sets and streams, so that few objects are alive at once: `Churn ROUNDS`. */
public class Churn {
    public static void main(String[] args) throws IOException {
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            Set<Integer> set = new HashSet<>();
            for (int i = 0; i < round % 8; i++) {
                set.add(i);
            }
            try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(OutputStream.nullOutputStream(), 16))) {
                for (int number : set) {
                    out.writeByte(number);
                }
            }
        }
    }
}
