class Hidden { private static final Hidden IT = new Hidden(); private Hidden() {} } // $ weak:singleton

public class Defaults { public static final Defaults USUAL = new Defaults(); public Defaults() {} } // $ weak:singleton

abstract class Order { static final Order NONE = new Order() {}; } // $ weak:singleton
class Rush extends Order {}
class Bulk extends Order {}
