// The links are objects of their own.
interface Interceptor { String intercept(String request, Link rest); } // $ handler
class Signing implements Interceptor { public String intercept(String request, Link rest) { return rest.proceed(request); } }
class Link {
    private final Interceptor interceptor;
    private final Link next;
    Link(Interceptor interceptor, Link next) { this.interceptor = interceptor; this.next = next; }
    String proceed(String request) { return interceptor.intercept(request, next); }
}

// A tree node that tells its parent.
interface Node { void invalidate(); default void job1() {} default void job2() {} default void job3() {} default void job4() {} default void job5() {} default void job6() {} default void job7() {} default void job8() {} default void job9() {} default void job10() {} default void job11() {} default void job12() {} } // $ weak:handler
class Root implements Node { public void invalidate() {} }
record Child(Node parent) implements Node { public void invalidate() { parent.invalidate(); } }
