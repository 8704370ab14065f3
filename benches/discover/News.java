import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;

/** Two of Guava's event buses, of which nobody uses the second. */
public class News {
    record Reporter(EventBus bus) {
        void report(Object story) {
            bus.post(story);
        }
    }

    record Editor(EventBus bus) {
        @Subscribe
        void read(String story) {
            bus.post(story.length());
        }
    }

    static class Archive {
        @Subscribe
        void keep(Integer length) {}
    }

    public static void main(String[] args) {
        EventBus bus = new EventBus("news");
        new EventBus("unused");
        bus.register(new Editor(bus));
        bus.register(new Archive());
        Reporter reporter = new Reporter(bus);
        reporter.report("a story");
        reporter.report(0.5);
    }
}
