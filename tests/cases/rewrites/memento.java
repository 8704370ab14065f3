import java.util.*;

class Save {
    private final String level;
    private final int lives;
    Save(String level, int lives) { this.level = level; this.lives = lives; }
    String level() { return level; }
    int lives() { return lives; }
}
class Game {
    private String level = "start";
    private int lives = 3;
    void die() { lives--; }
    Save save() { return new Save(level, lives); }
    void load(Save save) { level = save.level(); lives = save.lives(); }
}
class Saves {
    private final List<Save> saves = new ArrayList<>();
    void keep(Game game) { saves.add(game.save()); }
    void back(Game game) { game.load(saves.get(saves.size() - 1)); }
}
