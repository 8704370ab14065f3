interface Shape {}
class Square implements Shape {}
class Circle implements Shape {}
class RoundSquare implements Shape {}
class RoundCircle implements Shape {}

// One kind of product, but each factory has a family of them.
interface Shapes { Shape make(String kind); } // $ weak:abstract_factory
class Sharp implements Shapes { public Shape make(String kind) { return kind.isEmpty() ? new Square() : new Circle(); } }
class Round implements Shapes { public Shape make(String kind) { return kind.isEmpty() ? new RoundSquare() : new RoundCircle(); } }

// A class with a job of its own and two hooks.
interface Border {}
class Thin implements Border {}
abstract class Editor { // $ weak:abstract_factory
    abstract Shape newShape();
    abstract Border newBorder();
    void open() { newShape(); newBorder(); }
    void job1() {} void job2() {} void job3() {} void job4() {} void job5() {} void job6() {} void job7() {}
}
class Sketch extends Editor { Shape newShape() { return new Square(); } Border newBorder() { return new Thin(); } }
