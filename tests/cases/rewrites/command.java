import java.util.*;

interface Command { void execute(); }
class Door { void open() { System.out.println("open"); } void shut() { System.out.println("shut"); } }
class Open implements Command {
    private final Door door;
    Open(Door door) { this.door = door; }
    public void execute() { door.open(); }
}
class Shut implements Command {
    private final Door door;
    Shut(Door door) { this.door = door; }
    public void execute() { door.shut(); }
}
class Timer {
    private final List<Command> pending = new ArrayList<>();
    void later(Command command) { pending.add(command); }
    void ring() { for (Command command : pending) command.execute(); pending.clear(); }
}
class House { void plan(Timer timer, Door door) { timer.later(new Open(door)); timer.later(new Shut(door)); } }
