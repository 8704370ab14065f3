package impostor;

/** The structure is right, but it hands out the parts that it was given, and never makes any. */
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
        Button button;
        Menu menu;

        public Button createButton() { return button != null ? button : new DarkButton(); }
        public Menu createMenu() { return menu != null ? menu : new DarkMenu(); }
    }

    static void furnish(WidgetFactory factory) {
        factory.createButton().press();
        factory.createMenu().open();
    }

    public static void run() {
        DarkFactory factory = new DarkFactory();
        factory.button = new DarkButton();
        factory.menu = new DarkMenu();
        furnish(factory);
    }
}
