import java.util.*;

interface Internet { void connect(String host); }
class Cable implements Internet { public void connect(String host) { System.out.println(host); } }
class Firewall implements Internet {
    private final Internet real = new Cable();
    private final Set<String> banned = new HashSet<>();
    public void connect(String host) {
        if (banned.contains(host)) throw new IllegalArgumentException(host);
        real.connect(host);
    }
}
