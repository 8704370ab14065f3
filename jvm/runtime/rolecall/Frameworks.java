package rolecall;

import static rolecall.Reflection.DEFAULT;
import static rolecall.Reflection.call;
import static rolecall.Reflection.implement;
import static rolecall.Reflection.make;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a class of JUnit 3, JUnit 4 or TestNG tests. {@code only} is one test's id, or empty. */
final class Frameworks {
    interface Listener {
        /** May throw, to end the class's run. */
        void started();

        /** {@code failure} is null if the test passed. */
        void ended(String id, Throwable failure);
    }

    private Frameworks() {}

    static void junit3(Class<?> type, ClassLoader loader, String only, Listener listener)
            throws ReflectiveOperationException {
        Object suite = make(loader.loadClass("junit.framework.TestSuite"), type);
        for (Object test : Collections.list((Enumeration<?>) call(suite, "tests"))) {
            if (only.isEmpty() || test.toString().equals(only)) {
                runAsJunit3(test, loader, listener);
            }
        }
    }

    /** Through JUnit's own adapter, whose listener is an interface. */
    static void junit4(Class<?> type, ClassLoader loader, String only, Listener listener)
            throws ReflectiveOperationException {
        Object adapter = make(loader.loadClass("junit.framework.JUnit4TestAdapter"), type);
        List<Object> descriptions = new ArrayList<>(only.isEmpty() ? List.of() : List.of(call(adapter, "getDescription")));
        for (int index = 0; index < descriptions.size(); index++) {
            Object description = descriptions.get(index);
            if (description.toString().equals(only)) {
                Class<?> filters = loader.loadClass("org.junit.runner.manipulation.Filter");
                call(adapter, "filter", call(filters, "matchMethodDescription", description));
                break;
            }
            descriptions.addAll((List<?>) call(description, "getChildren"));
        }
        runAsJunit3(adapter, loader, listener);
    }

    private static void runAsJunit3(Object test, ClassLoader loader, Listener listener)
            throws ReflectiveOperationException {
        Object result = make(loader.loadClass("junit.framework.TestResult"));
        Map<String, Throwable> failures = new HashMap<>();
        call(result, "addListener", implement((method, arguments) -> {
            String id = arguments[0].toString();
            switch (method) {
                case "startTest" -> listener.started();
                case "endTest" -> listener.ended(id, failures.remove(id));
                default -> failures.putIfAbsent(id, (Throwable) arguments[1]);
            }
            return null;
        }, loader.loadClass("junit.framework.TestListener")));
        call(test, "run", result);
    }

    /** An id is a method's name and the number of its run, as one with a data provider has many. */
    static void testng(Class<?> type, ClassLoader loader, String only, Listener listener)
            throws ReflectiveOperationException {
        Object testng = make(loader.loadClass("org.testng.TestNG"), false);
        call(testng, "setVerbose", 0);
        call(testng, "setTestClasses", (Object) new Class<?>[] {type});
        Map<Object, Integer> runs = new HashMap<>();
        Object proxy = implement((method, arguments) -> {
            switch (method) {
                case "intercept" -> {
                    List<Object> chosen = new ArrayList<>();
                    for (Object instance : (List<?>) arguments[0]) {
                        if (only.isEmpty() || only.startsWith(call(call(instance, "getMethod"), "getMethodName") + "[")) {
                            chosen.add(instance);
                        }
                    }
                    return chosen;
                }
                case "onTestStart" -> listener.started();
                case "onTestSuccess", "onTestFailure" -> {
                    Object name = call(call(arguments[0], "getMethod"), "getMethodName");
                    Object failure = method.equals("onTestFailure") ? call(arguments[0], "getThrowable") : null;
                    listener.ended(name + "[" + runs.merge(name, 1, Integer::sum) + "]", (Throwable) failure);
                }
                default -> {
                    return DEFAULT;
                }
            }
            return null;
        }, loader.loadClass("org.testng.ITestListener"), loader.loadClass("org.testng.IMethodInterceptor"));
        Class<?> anyListener = loader.loadClass("org.testng.ITestNGListener");
        try {
            testng.getClass().getMethod("addListener", anyListener).invoke(testng, proxy);
        } catch (NoSuchMethodException older) {
            testng.getClass().getMethod("addListener", Object.class).invoke(testng, proxy);
        }
        call(testng, "run");
    }
}
