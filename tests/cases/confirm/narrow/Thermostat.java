import java.util.ArrayList;
import java.util.List;

/** Its notification hides behind a guard that none of its literals satisfies. */
public class Thermostat {
    public interface Listener {
        void alarm(int reading);
    }

    public static class Bell implements Listener {
        @Override
        public void alarm(int reading) {}
    }

    private final List<Listener> listeners = new ArrayList<>();

    public void addListener(Listener listener) {
        listeners.add(listener);
    }

    public void measure(int reading) {
        long calibrated = reading * 3L + 17;
        if (calibrated > 250_000 && calibrated < 250_004) {
            for (Listener listener : listeners) {
                listener.alarm(reading);
            }
        }
    }
}
