package rolecall;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;

/** A generated test, run by reflection. A statement that throws yields null, and the test goes on. */
final class Test {
    // Actions, inputs and outcomes are numbered as src/testgen numbers them.
    private static final int NEW = 0;
    private static final int CALL = 1;
    private static final int READ = 2;
    private static final int ARRAY = 3;
    private static final int CAST = 5;

    private static final int RETURNED = 0;
    private static final int THREW = 1;
    private static final int EXITED = 2;
    private static final int SPENT = 3;
    private static final int MISSING = 4;

    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class, byte.class, short.class, char.class, int.class, long.class, float.class, double.class);

    private record Variable(int statement) {}

    private record Statement(
            int action, String owner, String name, String parameters, boolean hasReceiver, Object[] inputs) {}

    private final Statement[] statements;
    private final Object[] values;
    private final int[] outcomes;
    private final String[] details;
    private final String[] states;
    private List<String> explored = List.of();

    Test(Channel channel) throws IOException {
        statements = new Statement[channel.in.readInt()];
        for (int index = 0; index < statements.length; index++) {
            Statement statement = new Statement(channel.in.readInt(), channel.readText(), channel.readText(),
                    channel.readText(), channel.in.readInt() != 0, new Object[channel.in.readInt()]);
            for (int input = 0; input < statement.inputs.length; input++) {
                statement.inputs[input] = readInput(channel);
            }
            statements[index] = statement;
        }
        values = new Object[statements.length];
        outcomes = new int[statements.length];
        details = new String[statements.length];
        states = new String[statements.length];
    }

    /** By the letter of a descriptor. */
    private static Object readInput(Channel channel) throws IOException {
        return switch (channel.in.readInt()) {
            case 'N' -> null;
            case 'V' -> new Variable(channel.in.readInt());
            case 'T' -> channel.readText().intern();
            case 'Z' -> (Object) (channel.in.readLong() != 0);
            case 'B' -> (Object) (byte) channel.in.readLong();
            case 'S' -> (Object) (short) channel.in.readLong();
            case 'C' -> (Object) (char) channel.in.readLong();
            case 'I' -> (Object) (int) channel.in.readLong();
            case 'J' -> (Object) channel.in.readLong();
            case 'F' -> (Object) (float) channel.in.readDouble();
            case 'D' -> (Object) channel.in.readDouble();
            default -> new ClassLiteral(channel.readText());
        };
    }

    private record ClassLiteral(String name) {}

    void run(Subject.Loader loader, boolean observes) {
        for (int index = 0; index < statements.length; index++) {
            Throwable thrown = null;
            try {
                values[index] = execute(statements[index], loader);
            } catch (InvocationTargetException wrapped) {
                thrown = wrapped.getCause();
            } catch (ReflectiveOperationException | IllegalArgumentException unfit) {
                outcomes[index] = MISSING;
            } catch (RuntimeException | Error direct) {
                thrown = direct;
            }
            if (RolecallBranches.isSpent()) {
                Arrays.fill(outcomes, index, outcomes.length, SPENT);
                return;
            } else if (observes && isLeftOut(thrown)) {
                outcomes[index] = MISSING;
            } else if (thrown != null) {
                outcomes[index] = thrown instanceof RolecallGuard.Exit ? EXITED : THREW;
                details[index] = outcomes[index] == EXITED ? thrown.getMessage() : thrown.getClass().getName();
                states[index] = observes ? Describer.message(thrown) : null;
            } else if (observes && outcomes[index] == RETURNED) {
                details[index] = Describer.describe(values[index]);
            }
        }
        for (int index = 0; observes && index < statements.length; index++) {
            states[index] = states[index] == null ? Describer.describe(values[index]) : states[index];
        }
        explored = observes ? new Explorer(loader, values).found : explored;
    }

    /** What src/testgen/compile.rs puts in the place of a body that does not compile. */
    private static boolean isLeftOut(Throwable thrown) {
        return thrown != null && thrown.getClass() == Error.class && "does not compile".equals(thrown.getMessage());
    }

    void report(Channel channel) throws IOException {
        for (int index = 0; index < statements.length; index++) {
            channel.out.writeInt(outcomes[index]);
            channel.writeText(details[index] == null ? "" : details[index]);
            channel.writeText(states[index] == null ? "" : states[index]);
        }
        channel.out.writeInt(explored.size() / 2);
        for (String text : explored) {
            channel.writeText(text);
        }
    }

    private Object execute(Statement statement, Subject.Loader loader) throws ReflectiveOperationException {
        Object[] inputs = statement.inputs.clone();
        for (int index = 0; index < inputs.length; index++) {
            if (inputs[index] instanceof Variable variable) {
                inputs[index] = values[variable.statement];
            } else if (inputs[index] instanceof ClassLiteral literal) {
                inputs[index] = type(literal.name, loader);
            }
        }
        if (statement.hasReceiver && inputs[0] == null) {
            throw new NullPointerException();
        }
        return switch (statement.action) {
            case NEW -> ((Constructor<?>) member(statement, loader)).newInstance(inputs);
            case CALL -> ((Method) member(statement, loader)).invoke(statement.hasReceiver ? inputs[0] : null,
                    Arrays.copyOfRange(inputs, statement.hasReceiver ? 1 : 0, inputs.length));
            case READ -> ((Field) member(statement, loader)).get(statement.hasReceiver ? inputs[0] : null);
            case ARRAY -> array(type(statement.owner, loader).getComponentType(), inputs);
            case CAST -> type(statement.owner, loader).cast(inputs[0]);
            default -> stub(type(statement.owner, loader), inputs, loader);
        };
    }

    private static Object array(Class<?> element, Object[] items) {
        Object array = Array.newInstance(element, items.length);
        for (int index = 0; index < items.length; index++) {
            Array.set(array, index, items[index]);
        }
        return array;
    }

    /** The same as the method that saved tests carry. */
    private static Object stub(Class<?> type, Object[] answers, ClassLoader loader) {
        return Proxy.newProxyInstance(loader, new Class<?>[] {type}, (self, method, arguments) -> {
            Class<?> result = method.getReturnType();
            if (method.getDeclaringClass() == Object.class) {
                return result == String.class ? "stub"
                        : result == int.class ? (Object) 0 : (Object) (self == arguments[0]);
            }
            for (Object answer : answers) {
                if (result.isInstance(answer)) {
                    return answer;
                }
            }
            return result == void.class ? null : Array.get(Array.newInstance(result, 1), 0);
        });
    }

    private static Class<?> type(String name, ClassLoader loader) throws ClassNotFoundException {
        if (name.endsWith("[]")) {
            return type(name.substring(0, name.length() - 2), loader).arrayType();
        }
        for (Class<?> primitive : PRIMITIVES) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        return Class.forName(name, false, loader);
    }

    private static Member member(Statement statement, Subject.Loader loader) throws ReflectiveOperationException {
        String key = statement.action + statement.owner + " " + statement.name + " " + statement.parameters;
        Member member = loader.members.get(key);
        if (member == null) {
            member = find(statement, loader);
            ((AccessibleObject) member).trySetAccessible();
            loader.members.put(key, member);
        }
        return member;
    }

    private static Member find(Statement statement, ClassLoader loader) throws ReflectiveOperationException {
        String[] names = statement.parameters.isEmpty() ? new String[0] : statement.parameters.split(",");
        Class<?>[] parameters = new Class<?>[names.length];
        for (int index = 0; index < names.length; index++) {
            parameters[index] = type(names[index], loader);
        }
        if (statement.action == NEW) {
            return type(statement.owner, loader).getDeclaredConstructor(parameters);
        }
        for (Class<?> owner : Reflection.ancestry(type(statement.owner, loader))) {
            try {
                return statement.action == READ ? owner.getDeclaredField(statement.name)
                        : owner.getDeclaredMethod(statement.name, parameters);
            } catch (NoSuchMethodException | NoSuchFieldException inherited) {
                continue;
            }
        }
        throw new NoSuchMethodException(statement.name);
    }
}
