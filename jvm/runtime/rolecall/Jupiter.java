package rolecall;

import static rolecall.Reflection.DEFAULT;
import static rolecall.Reflection.call;
import static rolecall.Reflection.implement;
import static rolecall.Reflection.make;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** Runs a class of JUnit 5 tests. It drives the engine itself, as few projects have the launcher on their class path. */
final class Jupiter {
    private static final String PLATFORM = "org.junit.platform.engine.";

    private final ClassLoader loader;
    private final Properties settings = new Properties();

    Jupiter(ClassLoader loader) throws IOException {
        this.loader = loader;
        try (InputStream in = loader.getResourceAsStream("junit-platform.properties")) {
            if (in != null) {
                settings.load(in);
            }
        }
        // What a test reaches is told from the next by time alone.
        settings.remove("junit.jupiter.execution.parallel.enabled");
    }

    private Class<?> platform(String name) throws ClassNotFoundException {
        return loader.loadClass(PLATFORM + name);
    }

    void run(Class<?> type, String only, Frameworks.Listener listener) throws ReflectiveOperationException {
        Object engine = make(loader.loadClass("org.junit.jupiter.engine.JupiterTestEngine"));
        List<Object> selectors = selectors(type, only);
        Class<?> requests = platform("EngineDiscoveryRequest");
        Object request = implement((method, arguments) -> switch (method) {
            case "getSelectorsByType" -> selectors.stream().filter(((Class<?>) arguments[0])::isInstance).toList();
            case "getFiltersByType" -> List.of();
            case "getDiscoveryListener" -> DEFAULT;
            default -> part(requests.getMethod(method).getReturnType());
        }, requests);
        Object root = call(engine, "discover", request, call(platform("UniqueId"), "forEngine", "junit-jupiter"));
        Set<Object> ended = new HashSet<>();
        Throwable[] unowned = {null};
        Object events = implement((method, arguments) -> {
            if (method.equals("executionStarted") && isTest(arguments[0])) {
                listener.started();
            } else if (method.equals("executionFinished")) {
                boolean failed = call(arguments[1], "getStatus").toString().equals("FAILED");
                Throwable failure = failed ? (Throwable) ((Optional<?>) call(arguments[1], "getThrowable")).orElse(null) : null;
                unowned[0] = unowned[0] == null ? failure : unowned[0];
                // If a class fails to be set up, each of its tests does.
                List<Object> tests = new ArrayList<>(List.of(arguments[0]));
                tests.addAll(failed && arguments[0] != root ? (Set<?>) call(arguments[0], "getDescendants") : Set.of());
                for (Object test : tests) {
                    if (isTest(test) && ended.add(test)) {
                        listener.ended(call(test, "getUniqueId").toString(), failure);
                    }
                }
            }
            return null;
        }, platform("EngineExecutionListener"));
        call(engine, "execute", execution(root, events));
        if (ended.isEmpty() && unowned[0] != null) {
            throw new InvocationTargetException(unowned[0]);
        }
    }

    private static boolean isTest(Object descriptor) throws ReflectiveOperationException {
        return (Boolean) call(descriptor, "isTest");
    }

    private List<Object> selectors(Class<?> type, String only) throws ReflectiveOperationException {
        Class<?> maker = platform("discovery.DiscoverySelectors");
        if (!only.startsWith("#")) {
            return List.of(only.isEmpty() ? call(maker, "selectClass", type) : call(maker, "selectUniqueId", only));
        }
        List<Object> selectors = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            if (Frameworks.lists(only, method.getName())) {
                selectors.add(call(maker, "selectMethod", type, method));
            }
        }
        return selectors;
    }

    /** Releases add to what a request is made of, so the fullest way to make one is filled by its types. */
    private Object execution(Object root, Object events) throws ReflectiveOperationException {
        Class<?> type = platform("ExecutionRequest");
        Optional<Method> create = Arrays.stream(type.getMethods()).filter(method -> method.getName().equals("create"))
                .max(Comparator.comparing(Method::getParameterCount));
        if (create.isEmpty()) {
            return make(type, root, events, part(platform("ConfigurationParameters")));
        }
        Class<?>[] types = create.get().getParameterTypes();
        Object[] parts = new Object[types.length];
        for (int index = 0; index < parts.length; index++) {
            parts[index] = types[index].isInstance(root) ? root : types[index].isInstance(events) ? events : part(types[index]);
        }
        return create.get().invoke(null, parts);
    }

    private Object part(Class<?> type) throws ReflectiveOperationException {
        return switch (type.getSimpleName()) {
            case "ConfigurationParameters" -> implement((method, arguments) -> switch (method) {
                case "size" -> settings.size();
                case "keySet" -> settings.stringPropertyNames();
                case "getBoolean" -> setting(arguments[0]).map(Boolean::valueOf);
                default -> arguments.length == 1 ? setting(arguments[0]) : DEFAULT;
            }, type);
            case "NamespacedHierarchicalStore" -> make(type, make(type, (Object) null));
            case "CancellationToken" -> call(type, "disabled");
            // Where a test's reports go.
            default -> implement((method, arguments) -> Path.of("").toAbsolutePath(), type);
        };
    }

    private Optional<String> setting(Object key) {
        return Optional.ofNullable(settings.getProperty((String) key));
    }
}
