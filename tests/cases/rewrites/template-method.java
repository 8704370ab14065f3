import java.util.*;

abstract class Import {
    private final List<String> lines = new ArrayList<>();
    public final void run() { open(); for (String line : lines) store(line); close(); }
    protected abstract void open();
    protected abstract void store(String line);
    private void close() { lines.clear(); }
}
class ToFile extends Import { protected void open() {} protected void store(String line) { System.out.println(line); } }
class ToTable extends Import { protected void open() {} protected void store(String line) { System.err.println(line); } }
