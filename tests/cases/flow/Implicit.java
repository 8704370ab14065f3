import java.io.*;
import java.lang.reflect.*;
import java.util.*;

class Base { static Object shared = new Object(); }
class Settings extends Base { static final int SIZE = 1; static Object names = new Object(); }
class Name { public String toString() { return ""; } }
class Unnamed { public String toString() { return ""; } }
class Names implements Iterable<Name> { public Iterator<Name> iterator() { return new Cursor(); } }
class Cursor implements Iterator<Name> { public boolean hasNext() { return false; } public Name next() { return null; } }
class Door implements AutoCloseable { public void close() {} }
class Saved implements Serializable { private void writeObject(ObjectOutputStream out) {} Object readResolve() { return this; } }
interface Plugin { void start(); }
class Fast implements Plugin { public void start() {} void tune() {} }
class Slow implements Plugin { public void start() {} }
interface Remote { void ping(); }
class Handler implements InvocationHandler { public Object invoke(Object proxy, Method method, Object[] args) { return null; } }
class Failure extends RuntimeException { void report() {} }
class Listener extends absent.Adapter { @Override public void changed() {} void helper() {} }
record Wrapped(Plugin plugin) {}

public class Implicit {
    static final String FAST = "Fast";

    static void sink(Object value) {}
    static Object read() { return Settings.names; } // runs: Base.<clinit> Settings.<clinit>
    static int constant() { return Settings.SIZE; } // runs: none
    static String text(Object name) { return "a " + name; } // runs: Name.toString
    static void loop(Iterable<Name> names) { for (Name name : names) {} } // runs: Names.iterator Cursor.hasNext Cursor.next
    static void resource() throws Exception { try (AutoCloseable door = new Door()) {} } // runs: Door.close
    static Object make(String name) throws Exception { return Class.forName(name).getConstructor().newInstance(); }
    static void fail() { throw new Failure(); } // is: reachable
    static void unused() {} // is: none

    public static void main(String[] args) throws Exception { // is: entry
        new Unnamed();
        text(new Name());
        loop(new Names());
        new ObjectOutputStream(System.out).writeObject(new Saved()); // calls: Saved.writeObject
        new ObjectInputStream(System.in).readObject(); // calls: Saved.readResolve
        Fast.class.getDeclaredMethod("tune").invoke(make(FAST)); // calls: Fast.tune Implicit.make
        Object plugin = Class.forName(args[0]).newInstance(); // calls: Fast.<init> Slow.<init>
        ((Plugin) plugin).start(); // calls: Fast.start Slow.start
        ServiceLoader.load(Service.class); // calls: Implicit$Provider.<init>
        Remote remote = (Remote) Proxy.newProxyInstance(null, new Class<?>[] {Remote.class}, new Handler());
        remote.ping(); // calls: Handler.invoke
        absent.Bus.register(new Listener()); // calls: Listener.changed
        try { fail(); } catch (Failure failure) { sink(failure); } // gets: Failure
    }

    public interface Service {}
    public static class Provider implements Service {}
}
