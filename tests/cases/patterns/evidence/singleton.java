class Hidden { private static final Hidden IT = new Hidden(); private Hidden() {} } // $ weak:singleton

public class Defaults { public static final Defaults USUAL = new Defaults(); public Defaults() {} } // $ weak:singleton

abstract class Order { static final Order NONE = new Order() {}; } // $ weak:singleton
class Rush extends Order {}
class Bulk extends Order {}

class Texts { // $ weak:singleton
    static final Texts IT = new Texts();
    private Texts() {}
    static boolean isBlank(String text) { return text.isEmpty(); }
}
