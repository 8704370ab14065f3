package real;

public class ChainOfResponsibility {
    static class Handler {
        private final Handler successor;
        private final int limit;

        Handler(int limit, Handler successor) {
            this.limit = limit;
            this.successor = successor;
        }

        void handle(int amount) {
            if (amount > limit && successor != null) {
                successor.handle(amount);
            }
        }
    }

    static class Board extends Handler {
        Board() { super(1000, null); }
    }

    public static void run() {
        Handler clerk = new Handler(10, new Board());
        clerk.handle(500);
        clerk.handle(5);
    }
}
