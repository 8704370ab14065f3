interface Log { void write(String line); } // $ abstraction
class Console implements Log { public void write(String line) { System.out.println(line); } }
class Silent implements Log { public void write(String line) {} } // $ null_object

interface Fee { int on(int price); }
class Free implements Fee { public int on(int price) { return 0; } } // $ null_object
class Tenth implements Fee { public int on(int price) { return price / 10; } }
