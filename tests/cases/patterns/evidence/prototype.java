import java.io.*;

interface Shape { Shape copy(); } // $ prototype
class Dot implements Shape { public Shape copy() { return new Dot(); } }
class Line implements Shape { public Shape copy() { return new Line(); } }
class Stamps { Shape find(String name) { return name.isEmpty() ? new Dot() : new Line(); } }
class Tool { Shape press(Stamps stamps) { return stamps.find("dot").copy(); } }

class Sheep implements Serializable { // $ prototype
    Sheep twin() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(this);
        return (Sheep) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
class Farm { Sheep breed() throws Exception { return new Sheep().twin(); } }

class Point implements Cloneable { public Object clone() throws CloneNotSupportedException { return super.clone(); } } // $ weak:prototype

// A defensive copy.
class Margins implements Cloneable { public Margins clone() throws CloneNotSupportedException { return (Margins) super.clone(); } } // $ weak:prototype
class Page {
    private Margins margins;
    private int width, height, number;
    Margins margins() throws CloneNotSupportedException { return margins.clone(); }
}
