import java.util.*;

// The colleagues meet in what the mediator keeps.
interface Tower { boolean mayLand(); } // $ weak:mediator
record Flight(Tower tower) { void land() { tower.mayLand(); } }
record Runway(Tower tower) { void clear() { tower.mayLand(); } }
class Airport implements Tower {
    private Flight flight;
    private Runway runway;
    public boolean mayLand() { return flight != null && runway != null; }
}

class Room { void show(User from, String text) { System.out.println(from + text); } } // $ weak:mediator
record User(Room room) { void say(String text) { room.show(this, text); } }

class Board { static void post(Member from, String text) { System.out.println(from + text); } } // $ weak:mediator
class Member { void say(String text) { Board.post(this, text); } }

// A subject with observers that are its own parts, know each other and fetch its state.
class Sheet { // $ weak:mediator
    private final List<Cell> cells = new ArrayList<>();
    private int total;
    int total() { return total; }
    void changed() { for (Cell cell : cells) cell.refresh(); }
    void job1() {} void job2() {} void job3() {} void job4() {} void job5() {} void job6() {} void job7() {} void job8() {} void job9() {} void job10() {} void job11() {} void job12() {} void job13() {} void job14() {} void job15() {}
    static class Cell {
        private final Sheet sheet;
        private Cell left;
        Cell(Sheet sheet) { this.sheet = sheet; }
        void edit() { sheet.changed(); }
        void refresh() { System.out.println(sheet.total()); }
    }
}
