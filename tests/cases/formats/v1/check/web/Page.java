package web;

public class Page {
    core.Shape shape;

    void show() {
        shape.draw();
    }
}
