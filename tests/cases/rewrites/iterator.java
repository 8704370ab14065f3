import java.util.*;

interface Cursor { boolean more(); String take(); }
class Playlist {
    private final List<String> songs = new ArrayList<>();
    void add(String song) { songs.add(song); }
    Cursor cursor() { return new InOrder(songs); }
}
class InOrder implements Cursor {
    private final List<String> songs;
    private int at;
    InOrder(List<String> songs) { this.songs = songs; }
    public boolean more() { return at < songs.size(); }
    public String take() { return songs.get(at++); }
}
