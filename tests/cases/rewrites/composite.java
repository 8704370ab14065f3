import java.util.*;

interface Entry { void list(String indent); }
class File implements Entry { public void list(String indent) { System.out.println(indent); } }
class Folder implements Entry {
    private final List<Entry> entries = new ArrayList<>();
    void add(Entry entry) { entries.add(entry); }
    void remove(Entry entry) { entries.remove(entry); }
    public void list(String indent) { System.out.println(indent); for (Entry entry : entries) entry.list(indent); }
}
