import java.util.*;

class Row {}
interface Rows { boolean more(); Row take(); } // $ iterator
interface Sheet { Rows rows(); } // $ aggregate
class Grid implements Sheet { // $ concrete_aggregate
    final Row[] cells = {};
    public Rows rows() { return new GridCursor(this); } // $ create_iterator
}
class GridCursor implements Rows { // $ concrete_iterator variant:own-protocol
    private final Grid grid;
    private int at;
    GridCursor(Grid grid) { this.grid = grid; }
    public boolean more() { return at < grid.cells.length; } // $ has_next
    public Row take() { return grid.cells[at++]; } // $ next
}

abstract class Counting implements Enumeration<Integer> {
    int at;
    public boolean hasMoreElements() { return true; }
    public Integer nextElement() { return at++; } // $ next
}
class UpToTen extends Counting { // $ concrete_iterator variant:standard
    public boolean hasMoreElements() { return at < 10; } // $ has_next
}

class Nothing implements Iterator<Row> { // $ weak:concrete_iterator
    public boolean hasNext() { return false; }
    public Row next() { throw new NoSuchElementException(); }
}

// A stack gives up its own elements; it walks nobody else's.
class Pile { // $ weak:concrete_iterator
    private final Row[] rows = new Row[8];
    private int size;
    boolean isEmpty() { return size == 0; }
    Row pop() { return rows[--size]; }
}
