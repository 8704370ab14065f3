package core;

public interface Shape {
    void draw();

    class Dot implements Shape {
        web.Page page;

        public void draw() {}
    }
}
