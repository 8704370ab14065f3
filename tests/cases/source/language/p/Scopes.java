package p;

import static java.lang.Math.*;
import static java.util.Map.entry;
import static q.Base.Shared;
import static q.Base.util;

import java.util.*;
import q.*;

interface Listener { void heard(); }

/** The supertype is the top-level Listener, not the nested one. */
class Speaker implements Listener {
    interface Listener { void other(); }
    public void heard() {}
    void use(Listener listener) { listener.other(); }
}

class Scopes {
    static class Secret { static void tell() {} }
    int hidden;
    String text;

    void pick(int value) {}
    void outerOnly() {}

    class Derived extends Base {
        Derived() { super("name"); }
        void local() {}

        void run(Base other, Derived same) {
            Secret.tell();
            hidden = guarded;
            pick("inaccessible overload");
            pick(1);
            other.pick(Integer.valueOf(1));
            same.pick(Integer.valueOf(1));
            pick(1L);
            outerOnly();
            Scopes.this.pick(1);
            Scopes.super.toString();
        }
    }

    void names(Derived derived) {
        Derived.Shared.hello();
        Shared.hello();
        Derived.Part<String> part = derived.new Part<>();
        part.get().length();
        derived.new Part<StringBuilder>().get().length();
        List.of(entry(1, "a")).get(0).getValue().isEmpty();
        util(max(1, 2));
        util("" + abs(1.0));
        Base Base = derived;
        Base.pick(Base.shared);
        java.util.Objects.hash(q.Base.SMALL);
        {
            StringBuilder text = null;
            text.length();
        }
        text.length();
    }

    <Base extends Runnable & Comparable<Base>> void variable(Base value) {
        value.run();
        value.compareTo(value);
        value.hashCode();
        class Shared { Base held() { return value; } }
        new Shared().held().run();
    }

    interface Left { default void go() {} CharSequence name(); }
    interface Right { default void go() {} String name(); }

    abstract static class Both implements Left, Right {
        public void go() {
            Left.super.go();
            Runnable later = Right.super::go;
            name().isBlank();
        }
    }

    abstract static class Sized extends AbstractCollection<String> implements List<String> {
        int twice() { return size() * 2; }
    }
}
