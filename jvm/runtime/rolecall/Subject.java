package rolecall;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The code under test. Its classes come from rolecall with their probes, and its resources from its class path. */
final class Subject {
    final int spots;

    private final Channel channel;
    private final URL[] roots;
    private final Map<String, byte[]> classes = new HashMap<>();
    /** For each class, the names of its getters by their numbers. */
    private final Map<String, Map<Integer, String>> getterNames = new HashMap<>();
    private Loader shared;
    private Loader fresh;
    private boolean mayLoad;

    final class Loader extends URLClassLoader {
        final Map<String, Member> members = new HashMap<>();
        private final Map<Class<?>, Map<Integer, Method>> getters = new HashMap<>();

        Loader() {
            super(roots, ClassLoader.getPlatformClassLoader());
        }

        Map<Integer, Method> getters(Class<?> type) throws NoSuchMethodException {
            Map<Integer, Method> found = getters.get(type);
            if (found == null) {
                found = new TreeMap<>();
                Set<String> names = new HashSet<>();
                for (Class<?> owner : Reflection.ancestry(type)) {
                    for (var getter : getterNames.getOrDefault(owner.getName(), Map.of()).entrySet()) {
                        Method method = owner.getDeclaredMethod(getter.getValue());
                        if (names.add(getter.getValue()) && method.trySetAccessible()) {
                            found.put(getter.getKey(), method);
                        }
                    }
                }
                getters.put(type, found);
            }
            return found;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = bytesOf(name);
            if (bytes.length == 0) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    Subject(Channel channel) throws IOException {
        this.channel = channel;
        spots = channel.in.readInt();
        roots = new URL[channel.in.readInt()];
        for (int index = 0; index < roots.length; index++) {
            roots[index] = new File(channel.readText()).toURI().toURL();
        }
        for (int number = 0, count = channel.in.readInt(); number < count; number++) {
            getterNames.computeIfAbsent(channel.readText(), name -> new HashMap<>()).put(number, channel.readText());
        }
    }

    /** A fresh loader has no static state from earlier tests. */
    Loader loader(boolean isFresh) throws IOException {
        if (!isFresh) {
            shared = shared == null ? new Loader() : shared;
            return shared;
        }
        if (fresh != null) {
            fresh.close();
        }
        fresh = new Loader();
        return fresh;
    }

    /** Between tests the channel carries commands, and a thread that a test left behind must keep off it. */
    synchronized void allowLoading(boolean allowed) {
        mayLoad = allowed;
    }

    private synchronized byte[] bytesOf(String name) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null && mayLoad) {
            RolecallRecorder.reserveStack();
            try {
                channel.out.writeInt(Runner.NEEDS_CLASS);
                channel.writeText(name);
                channel.out.flush();
                bytes = channel.readBytes();
                if (channel.in.readInt() != 0) {
                    RolecallUnit.register(channel.readText(), null, channel.in);
                }
                classes.put(name, bytes);
            } catch (IOException broken) {
                throw new ClassNotFoundException(name, broken);
            }
        }
        return bytes == null ? new byte[0] : bytes;
    }
}
