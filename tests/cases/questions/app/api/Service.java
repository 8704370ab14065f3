package app.api;

import app.internal.Engine;
import jakarta.inject.*;

public class Service {
    @Inject Engine engine; //! field-injection
    private int neverRead; //! unused-code

    public Engine engine() { //! leaked-internals
        neverRead = 1;
        return engine;
    }

    @Deprecated
    public void old() {
        new Engine().older();
    }

    public void report() {
        System.err.println("done"); //! standard-streams
        new IllegalStateException().printStackTrace(); //! standard-streams
        old();
    }

    public void swallow() { //! long-methods complex-methods
        int tries = 0;
        try {
            report();
        } catch (IllegalStateException e) {} //! empty-catch
        catch (IllegalArgumentException ignored) {
        } catch (ArithmeticException e) {
            // It was reported.
        } catch (RuntimeException e) {
            tries = 1;
        }
    }

    void forgotten() { //! unused-code
        onlyByForgotten();
    }

    private void onlyByForgotten() {} //! unused-code
}
