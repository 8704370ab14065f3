interface Handler { String handle(String request); } // $ component
class Handlers { // $ decorator
    static Handler logged(Handler inner) { return request -> { System.out.println(request); return inner.handle(request); }; }
}

// It keeps its data in an object of its own type, and does far more.
interface Sized { int size(); } // $ weak:component
class Few implements Sized { public int size() { return 1; } }
class Shelf implements Sized { // $ weak:decorator
    private Sized store;
    Shelf(Sized store) { this.store = store; }
    public int size() { return store.size(); }
    void clear() { store = new Few(); }
    void dust() {}
    void sort() {}
}

// The component is in a library that is not at hand.
class Retrying implements org.acme.Client { // $ decorator
    private final org.acme.Client inner;
    Retrying(org.acme.Client inner) { this.inner = inner; }
    @Override public void send(String text) { inner.send(text); System.out.println(); }
}
