package app.internal;

public class Engine {
    private static final int MOST = 3;

    app.Main owner; //! upward-dependencies unused-code

    public void start(int count) {
        if (count > MOST) {
            throw new RuntimeException("too many"); //! generic-exceptions
        }
        throw new Stalled();
    }

    @Deprecated
    public void older() {}

    static class Stalled extends RuntimeException {
        private static final long serialVersionUID = 1;

        Stalled() {
            super("stalled");
        }
    }

    static class Spare { //! unused-code
        int size;

        void fit() {}
    }
}
