public class Covered {
    interface Priced {
        default Long price() { return Long.valueOf(5); }
    }

    interface Named {
        String NAME = String.valueOf(1);

        default String name() { return NAME; }
    }

    static class Item implements Priced, Named {
        static int made;

        Item() { made++; }
    }

    public static void main(String[] none) {
        Runnable job = () -> new Item().price();
        job.run();
    }
}
