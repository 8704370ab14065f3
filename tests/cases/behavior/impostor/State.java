package impostor;

/** The structure is right, but it is stuck in its first state. */
public class State {
    interface DoorState { void push(); }
    static class Open implements DoorState { public void push() {} }
    static class Shut implements DoorState { public void push() {} }

    static class Door {
        private DoorState state = new Shut();
        private boolean jammed = true;

        void push() { state.push(); }
        void open() { if (!jammed) state = new Open(); }
        void shut() { if (!jammed) state = new Shut(); }
    }

    public static void run() {
        Door door = new Door();
        door.push();
        door.open();
        door.push();
    }
}
