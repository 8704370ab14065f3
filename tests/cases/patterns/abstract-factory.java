interface Door {} // $ abstract_product
interface Wall {} // $ abstract_product
class Gate implements Door {} // $ concrete_product
class Hedge implements Wall {} // $ concrete_product

abstract class MazeKit { // $ abstract_factory
    abstract Door makeDoor(); // $ create
    abstract Wall makeWall(); // $ create
}
class GardenKit extends MazeKit { // $ concrete_factory
    Door makeDoor() { return new Gate(); }
    Wall makeWall() { return new Hedge(); }
}
class Game { // $ client
    void start(MazeKit kit) { System.out.println(kit.makeDoor()); }
}

// It makes two things along the way, but that is not what it is for.
interface Room { // $ weak:abstract_factory
    Door exit();
    Wall north();
    void enter();
    void leave();
    void sweep();
}
abstract class Yard implements Room {
    public Door exit() { return new Gate(); }
    public Wall north() { return new Hedge(); }
}
