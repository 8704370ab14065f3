package impostor;

/** The structure is right, but it has a subclass that replaces the outline. */
public class TemplateMethod {
    abstract static class Drink {
        void prepare() {
            brew();
            pour();
        }

        protected abstract void brew();
        private void pour() {}
    }

    static class Tea extends Drink {
        void prepare() {}
        protected void brew() {}
    }

    public static void run() {
        new Tea().prepare();
    }
}
