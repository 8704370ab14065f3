package java.lang;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** A call that Mockito answers in place of a traced method; src/jvm/probes/mocks.rs adds the calls of this class. */
public final class RolecallMockCall {
    private final RolecallTrack track;
    private final RolecallMockCall outer;
    private final RolecallUnit.Entry entry;
    private final Class<?> result;
    private final Object receiver;
    private int depth;

    private RolecallMockCall(RolecallTrack track, RolecallUnit.Entry entry, Class<?> result, Object receiver) {
        this.track = track;
        this.outer = track.mockCall;
        this.entry = entry;
        this.result = result;
        this.receiver = receiver;
    }

    /** Null if the call is not this class's to report: the caller reports those of methods that are not traced. */
    public static RolecallMockCall begin(Object mock, Method method, Object[] arguments) {
        RolecallTrack track = RolecallTrack.mute();
        int signature;
        Class<?> declarer;
        Class<?> result;
        Object receiver;
        Object[] references;
        Object[] primitives;
        try {
            if (track.owner == null) {
                return null;
            }
            Class<?>[] parameters = method.getParameterTypes();
            declarer = method.getDeclaringClass();
            result = method.getReturnType();
            receiver = Modifier.isStatic(method.getModifiers()) ? null : mock;
            signature = hash(method.getName() + MethodType.methodType(result, parameters).toMethodDescriptorString());
            references = new Object[parameters.length];
            primitives = new Object[parameters.length];
            int count = 0;
            for (int index = 0; index < parameters.length; index++) {
                if (parameters[index].isPrimitive()) {
                    primitives[index - count] = arguments[index];
                } else {
                    references[count++] = arguments[index];
                }
            }
            references = Arrays.copyOf(references, count);
            primitives = Arrays.copyOf(primitives, parameters.length - count);
        } finally {
            track.unmute();
        }
        RolecallUnit unit = track.owner.typeOf(track, declarer).unit;
        RolecallUnit.Entry entry = unit == null ? null : unit.entryOf(signature);
        if (entry == null || receiver != null && !track.owner.typeOf(track, receiver.getClass()).traces(signature)) {
            return null;
        }
        RolecallMockCall call = new RolecallMockCall(track, entry, result, receiver);
        for (Object reference : references) {
            call.text(reference);
        }
        long[] numbers = new long[primitives.length];
        track.busy = true;
        for (int index = 0; index < numbers.length; index++) {
            numbers[index] = call.bits(primitives[index]);
        }
        track.busy = false;
        call.depth = track.owner.enter(track, entry.point, receiver, references, numbers);
        track.mockCall = call;
        return call;
    }

    /** The depth of this call if a method's entry is only a spy running the real method for it, else -1. */
    int depthIfSame(int point, Object entered) {
        return point == entry.point && entered == receiver && track.depth == depth ? depth : -1;
    }

    public static void returned(Object value, RolecallMockCall call) {
        if (call == null) {
            return;
        }
        RolecallTrack track = call.track;
        track.mockCall = call.outer;
        if (!call.result.isPrimitive()) {
            call.text(value);
            RolecallTrack.leave(value, track, call.depth - 1);
        } else if (call.result == void.class) {
            RolecallTrack.leave(track, call.depth - 1);
        } else {
            track.busy = true;
            long bits = call.bits(value);
            track.busy = false;
            int tag = call.result == boolean.class ? RolecallOutput.RETURN_BOOL
                    : call.result == float.class || call.result == double.class ? RolecallOutput.RETURN_FLOAT
                    : RolecallOutput.RETURN_INT;
            RolecallTrack.leave(bits, tag, track, call.depth - 1);
        }
    }

    public static void thrown(Object exception, RolecallMockCall call) {
        if (call != null) {
            call.track.mockCall = call.outer;
            RolecallTrack.thrown(exception, call.track, call.depth - 1);
        }
    }

    private void text(Object value) {
        if (entry.keep != null) {
            RolecallTrack.text(value, entry.keep, track);
        }
    }

    /** A boxed primitive, as a probe widens it. */
    private long bits(Object boxed) {
        if ((boxed instanceof Character || boxed instanceof Byte) && (entry.keep == null || !entry.keep.isEmpty())) {
            return Integer.signum(boxed instanceof Character letter ? letter : (Byte) boxed);
        } else if (boxed instanceof Double || boxed instanceof Float) {
            return Double.doubleToRawLongBits(((Number) boxed).doubleValue());
        } else if (boxed instanceof Number number) {
            return number.longValue();
        }
        return boxed instanceof Character letter ? letter : Boolean.TRUE.equals(boxed) ? 1 : 0;
    }

    /** As {@code signature_hash} in src/jvm/probes/mod.rs. */
    private static int hash(String signature) {
        long hash = 0xcbf29ce484222325L;
        for (int index = 0; index < signature.length(); index++) {
            hash = (hash ^ signature.charAt(index)) * 0x100000001b3L;
        }
        return (int) (hash ^ hash >>> 32) & ~1 | 1 << 30;
    }
}
