package rolecall;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Calls into a test framework by name, since the project brings its own version of it. */
final class Reflection {
    /** What a handler returns for a method that it leaves to the interface. */
    static final Object DEFAULT = new Object();

    interface Handler {
        Object handle(String method, Object[] arguments) throws Throwable;
    }

    private Reflection() {}

    /** The class and all its supertypes. */
    static Set<Class<?>> ancestry(Class<?> type) {
        Set<Class<?>> found = new LinkedHashSet<>();
        ArrayDeque<Class<?>> pending = new ArrayDeque<>(List.of(type));
        for (Class<?> next = pending.poll(); next != null; next = pending.poll()) {
            if (found.add(next)) {
                if (next.getSuperclass() != null) {
                    pending.push(next.getSuperclass());
                }
                pending.addAll(List.of(next.getInterfaces()));
            }
        }
        return found;
    }

    private static boolean takes(Executable executable, Object[] arguments) {
        Class<?>[] types = executable.getParameterTypes();
        boolean fits = types.length == arguments.length;
        for (int index = 0; fits && index < types.length; index++) {
            fits = types[index].isPrimitive() || arguments[index] == null || types[index].isInstance(arguments[index]);
        }
        return fits;
    }

    /** A class as the target stands for its static methods. */
    static Object call(Object target, String name, Object... arguments) throws ReflectiveOperationException {
        for (Class<?> owner : ancestry(target instanceof Class<?> type ? type : target.getClass())) {
            for (Method method : owner.getMethods()) {
                if (method.getName().equals(name) && takes(method, arguments) && method.trySetAccessible()) {
                    return method.invoke(target, arguments);
                }
            }
        }
        throw new NoSuchMethodException(name);
    }

    static Object make(Class<?> type, Object... arguments) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getConstructors()) {
            if (takes(constructor, arguments)) {
                return constructor.newInstance(arguments);
            }
        }
        throw new NoSuchMethodException(type.getName());
    }

    static Object implement(Handler handler, Class<?>... types) {
        return Proxy.newProxyInstance(types[0].getClassLoader(), types, (self, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
                return method.getName().equals("equals") ? (Object) (self == arguments[0])
                        : method.getName().equals("hashCode") ? (Object) 0 : "rolecall";
            }
            Object result = handler.handle(method.getName(), arguments);
            return result != DEFAULT ? result
                    : method.isDefault() ? InvocationHandler.invokeDefault(self, method, arguments) : null;
        });
    }
}
