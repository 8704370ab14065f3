package real;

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
        protected void brew() {}
    }

    public static void run() {
        new Tea().prepare();
    }
}
