import java.util.*;

class Lamp { void on() {} void off() {} }
interface Order { void execute(); } // $ command
record On(Lamp lamp) implements Order { public void execute() { lamp.on(); } }
record Off(Lamp lamp) implements Order { public void execute() { lamp.off(); } }
class Parser { Order parse(String line) { return line.isEmpty() ? new On(new Lamp()) : new Off(new Lamp()); } }
class Shell { void enter(Parser parser, String line) { parser.parse(line).execute(); } }

interface Screen { void show(); default int measure1() { return 1; } default int measure2() { return 2; } default int measure3() { return 3; } default int measure4() { return 4; } default int measure5() { return 5; } default int measure6() { return 6; } default int measure7() { return 7; } } // $ weak:command
class Home implements Screen { public void show() {} }
record Window(Screen screen) { void open() { screen.show(); } }
