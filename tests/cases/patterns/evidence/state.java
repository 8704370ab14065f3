interface Phase { void step(Game game); } // $ state
class Day implements Phase { public void step(Game game) { game.enter(new Night()); } }
class Night implements Phase { public void step(Game game) { game.enter(new Day()); } }
class Game { // $ context
    private Phase phase;
    Game(Phase phase) { this.phase = phase; }
    void enter(Phase next) { phase = next; }
    static Game start() { return new Game(new Day()); }
}

// A wrapper that swaps what it wraps.
interface Store { void put(String value); default void job1() {} default void job2() {} default void job3() {} default void job4() {} default void job5() {} default void job6() {} default void job7() {} default void job8() {} default void job9() {} default void job10() {} default void job11() {} default void job12() {} default void job13() {} default void job14() {} default void job15() {} } // $ weak:state
class Small implements Store { public void put(String value) {} }
class Growing implements Store { // $ weak:context
    private Store inner;
    Growing(Store inner) { this.inner = inner; }
    private Store small() { return new Small(); }
    public void put(String value) { inner.put(value); }
    void reset() { inner = small(); }
}
