package real;

public class AbstractFactory {
    interface Button { void press(); }
    interface Menu { void open(); }
    static class DarkButton implements Button { public void press() {} }
    static class DarkMenu implements Menu { public void open() {} }

    interface WidgetFactory {
        Button createButton();
        Menu createMenu();
    }

    static class DarkFactory implements WidgetFactory {
        public Button createButton() { return new DarkButton(); }
        public Menu createMenu() { return new DarkMenu(); }
    }

    static void furnish(WidgetFactory factory) {
        factory.createButton().press();
        factory.createMenu().open();
    }

    public static void run() {
        DarkFactory factory = new DarkFactory();
        furnish(factory);
    }
}
