package real;

public class Command {
    interface LampCommand { void execute(); }
    static class Lamp { void light() {} }

    static class SwitchOn implements LampCommand {
        private final Lamp lamp;

        SwitchOn(Lamp lamp) { this.lamp = lamp; }
        public void execute() { lamp.light(); }
    }

    static class Button {
        private final LampCommand command;

        Button(LampCommand command) { this.command = command; }
        void press() { fire(); }
        private void fire() { command.execute(); }
    }

    public static void run() {
        new Button(new SwitchOn(new Lamp())).press();
    }
}
