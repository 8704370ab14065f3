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

/** Runs a class of JUnit 3, JUnit 4 or TestNG tests. {@code only} is as src/testgen/project/run.rs gives it. */
final class Frameworks {
    interface Listener {
        /** May throw, to end the class's run. */
        void started();

        /** {@code failure} is null if the test passed. */
        void ended(String id, Throwable failure);
    }

    private Frameworks() {}

    /** Whether {@code only} is a list of methods, with the one that starts the id. */
    static boolean lists(String only, String id) {
        return only.startsWith("#") && List.of(only.split("#")).contains(id.split("[(\\[]", 2)[0]);
    }

    static void junit3(Class<?> type, ClassLoader loader, String only, Listener listener)
            throws ReflectiveOperationException {
        Object suite = make(loader.loadClass("junit.framework.TestSuite"), type);
        for (Object test : Collections.list((Enumeration<?>) call(suite, "tests"))) {
            if (only.isEmpty() || test.toString().equals(only) || lists(only, test.toString())) {
                runAsJunit3(test, List.of(), loader, listener);
            }
        }
    }

    /** Through JUnit's own adapter, whose listener is an interface. */
    static void junit4(Class<?> type, ClassLoader loader, String only, Listener listener)
            throws ReflectiveOperationException {
        Class<?> adapters = loader.loadClass("junit.framework.JUnit4TestAdapter");
        Object whole = make(adapters, type);
        List<Object> tests = new ArrayList<>();
        addTests(call(whole, "getDescription"), tests);
        if (only.isEmpty()) {
            runAsJunit3(whole, tests, loader, listener);
        }
        for (Object test : tests) {
            if (test.toString().equals(only) || lists(only, test.toString())) {
                Object adapter = make(adapters, type);
                Class<?> filters = loader.loadClass("org.junit.runner.manipulation.Filter");
                call(adapter, "filter", call(filters, "matchMethodDescription", test));
                runAsJunit3(adapter, List.of(test), loader, listener);
            }
        }
    }

    private static void addTests(Object description, List<Object> tests) throws ReflectiveOperationException {
        List<?> children = (List<?>) call(description, "getChildren");
        if (children.isEmpty()) {
            tests.add(description);
        }
        for (Object child : children) {
            addTests(child, tests);
        }
    }

    /** If the class fails to be set up, each of its {@code members} does. */
    private static void runAsJunit3(Object test, List<?> members, ClassLoader loader, Listener listener)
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
        if (!failures.isEmpty() && call(result, "runCount").equals(0)) {
            members.forEach(member -> listener.ended(member.toString(), failures.values().iterator().next()));
        }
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
                        String name = call(call(instance, "getMethod"), "getMethodName").toString();
                        if (only.isEmpty() || only.startsWith(name + "[") || lists(only, name)) {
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
