package real;

public class State {
    interface DoorState { void push(); }
    static class Open implements DoorState { public void push() {} }
    static class Shut implements DoorState { public void push() {} }

    static class Door {
        private DoorState state = new Shut();

        void push() { state.push(); }
        void open() { state = new Open(); }
        void shut() { state = new Shut(); }
    }

    public static void run() {
        Door door = new Door();
        door.push();
        door.open();
        door.push();
    }
}
