import java.lang.reflect.*;

interface Vault { void open(String who); } // $ subject
class Safe implements Vault { public void open(String who) {} } // $ real_subject
class Guards { boolean know(String who) { return true; } }

class Doorman implements Vault { // $ proxy variant:protection no:decorator
    private final Vault vault; // $ target
    private final Guards guards = new Guards();
    Doorman(Vault vault) { this.vault = vault; }
    public void open(String who) { if (guards.know(who)) vault.open(who); } // $ request
}

class SafeProxy implements Vault { // $ proxy variant:owner variant:stand-in variant:forwarding
    private final Safe safe = new Safe();
    public void open(String who) { safe.open(who); }
}

class Later implements Vault { // $ proxy variant:virtual
    private Vault vault;
    private Vault vault() {
        if (vault == null) vault = new Safe();
        return vault;
    }
    public void open(String who) { vault().open(who); }
}

class Tracing implements InvocationHandler { // $ proxy variant:dynamic
    private final Vault vault;
    Tracing(Vault vault) { this.vault = vault; }
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        return method.invoke(vault, arguments);
    }
}

// It reuses a class, and controls nothing.
class Cupboard implements Vault { // $ weak:proxy
    private final Safe safe = new Safe();
    public void open(String who) { System.out.println(who); safe.open(who); }
}

// It has two objects behind it, so it stands in for neither.
class Pair implements Vault { // $ weak:proxy
    private final Safe one = new Safe(), other = new Safe();
    public void open(String who) { one.open(who); other.open(who); }
}
