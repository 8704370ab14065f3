package java.lang;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.RolecallTrack.Making;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Puts the events of all threads into one order, under one lock.
 *
 * <p>Any call in here may overflow the stack. The program then gets the error a little early, and the event is lost,
 * but the records stay whole and the lock is released. If memory runs out, the recording stops and the program goes on.
 */
public final class RolecallRecorder {
    // The parts of a probe's code, as src/jvm/probes/values.rs packs them.
    static final int POINT_SHIFT = 8;
    private static final int OPENS_CALL = 0x80;
    private static final int IN_ARRAYS = 0x40;
    private static final int RECEIVER = 0x30;
    private static final int GIVEN = 0x10;
    private static final int NEW = 0x20;
    private static final int BEING_MADE = 0x30;

    private static final int TEXT_LIMIT = 1024;

    final RolecallThreads threads = new RolecallThreads(this);
    private final RolecallOutput output;
    private final RolecallObjects objects;
    private final RolecallNames names;
    private final RolecallTexts texts = new RolecallTexts();
    private final int[] handles = new int[256];
    // Made ahead, as there may be no memory then.
    private final byte[] noMemory = RolecallOutput.note("the recorder stopped: the heap is full; raise -Xmx");
    private final byte[] fault = RolecallOutput.note("the recorder stopped at a fault of its own");
    private RolecallTrack speaker;
    private int threadCount;
    private long nextIdleSweep = System.nanoTime();

    /** Starts recording every thread. */
    public RolecallRecorder(OutputStream sink) throws IOException {
        output = new RolecallOutput(sink);
        objects = new RolecallObjects(output);
        names = new RolecallNames(output);
        // Loads what the slow paths need, since a class that is initialised under the lock could deadlock.
        names.typeOf(Making[].class);
        threads.current();
        RolecallTrack.recorder = this;
    }

    /** Writes what is buffered, for those who read along. Returns whether the recording goes on. */
    public boolean flush() {
        threads.lock();
        try {
            long start = System.nanoTime();
            if (objects.hasCollected() && start - nextIdleSweep > 0 && speaker != null) {
                objects.sweep();
                nextIdleSweep = start + 100 * (System.nanoTime() - start);
            }
            output.flush();
            return output.isOpen();
        } finally {
            threads.locked = 0;
        }
    }

    public void finish() {
        RolecallTrack.recorder = null;
        threads.lock();
        try {
            if (speaker != null) {
                objects.sweep();
            }
            output.finish();
        } finally {
            threads.locked = 0;
        }
    }

    /** Why the trace could not be written; null if it could. */
    public IOException failure() {
        return output.failure;
    }

    /** Overflows the stack now, rather than halfway through a longer job. */
    public static void reserveStack() {
        descend(512);
    }

    @DontInline
    private static int descend(int levels) {
        return levels == 0 ? 0 : descend(levels - 1) + 1;
    }

    private void begin(RolecallTrack track) {
        track.busy = true;
        if (speaker != track || output.isFull()) {
            prepare(track);
        }
    }

    @DontInline
    private void prepare(RolecallTrack track) {
        if (output.isFull()) {
            reserveStack();
            output.flush();
            if (!output.isOpen()) {
                stop();
            } else if (objects.isCrowded()) {
                objects.collect();
            } else if (objects.isWorthSweeping()) {
                objects.sweep();
            }
        }
        if (track.number < 0) {
            String name = Thread.currentThread().getName();
            name = name == null || name.isEmpty() ? "unnamed" : name;
            output.end = output.putText(output.put(output.end, RolecallOutput.THREAD), name);
            track.number = threadCount++;
        } else if (speaker != track) {
            output.end = output.put(output.put(output.end, RolecallOutput.SWITCH), track.number);
        }
        speaker = track;
    }

    private void stop() {
        output.abandon();
        if (RolecallTrack.recorder == this) {
            RolecallTrack.recorder = null;
        }
    }

    /** {@code depth} is negative for a method's entry. Returns the depth after the event. */
    @DontInline
    int event(RolecallTrack track, int depth, int code, Object receiver, Object a, Object b, Object c, long p, long q) {
        // A method that began before the recording stopped still has its track.
        if (!output.isOpen() || (code & RECEIVER) == GIVEN && receiver == null) {
            return depth;
        }
        threads.lock();
        try {
            begin(track);
            int point = code >>> POINT_SHIFT;
            if (depth >= 0 && track.depth > depth) {
                unwind(track, depth, 0);
            } else if (!names.isDefined(point)) {
                names.define(RolecallUnit.at(point));
            }
            boolean inArrays = (code & IN_ARRAYS) != 0;
            int count = inArrays ? ((Object[]) a).length : code & 3;
            for (int index = 0; index < count; index++) {
                handles[index] = handle(track, inArrays ? ((Object[]) a)[index] : index == 0 ? a : index == 1 ? b : c);
            }
            Making making = (code & NEW) == 0 ? null : making(track, depth, code, (Class<?>) receiver);
            int target = making != null ? making.handle : (code & RECEIVER) == GIVEN ? handle(track, receiver) : 0;
            int at = output.put(output.end, RolecallOutput.POINTS + point);
            if (depth < 0) {
                at = output.put(at, track.site < 0 ? -track.site : track.site);
            }
            if ((code & RECEIVER) != 0) {
                at = output.put(at, target);
            }
            for (int index = 0; index < count; index++) {
                at = output.put(at, handles[index]);
            }
            count = inArrays ? ((long[]) b).length : code >> 2 & 3;
            for (int index = 0; index < count; index++) {
                at = output.putSigned(at, inArrays ? ((long[]) b)[index] : index == 0 ? p : q);
            }
            output.end = at;
            if ((code & OPENS_CALL) != 0) {
                track.depth++;
                track.site = 0;
                if (making != null) {
                    making.inLibrary = depth >= 0;
                    track.making = making;
                }
            }
            track.busy = false;
            threads.unlock();
        } catch (Throwable failure) {
            track.busy = false;
            threads.locked = 0;
            survive(failure);
        }
        return track.depth;
    }

    /** A method's entry that is not reported by its own probe. Returns the depth after it. */
    int enter(RolecallTrack track, int point, Object receiver, Object[] references, long[] numbers) {
        int code = point << POINT_SHIFT | OPENS_CALL | IN_ARRAYS | (receiver == null ? 0 : GIVEN);
        return event(track, -1, code, receiver, references, numbers, null, 0, 0);
    }

    private void survive(Throwable failure) {
        if (failure instanceof Error && !(failure instanceof OutOfMemoryError)) {
            throw (Error) failure;
        }
        threads.lock();
        try {
            output.leaveNote(failure instanceof OutOfMemoryError ? noMemory : fault);
            stop();
            objects.forgetAll();
        } finally {
            threads.locked = 0;
        }
    }

    private Making making(RolecallTrack track, int depth, int code, Class<?> made) {
        Making current = track.making;
        if ((code & RECEIVER) == BEING_MADE) {
            return current;
        }
        if (depth < 0 && current != null && !current.bound) {
            Class<?> whole = current.type.get();
            if (track.site < 0 || current.inLibrary && whole != made && made.isAssignableFrom(whole)) {
                return current;
            }
        }
        Making making = new Making();
        making.outer = current;
        making.depth = track.depth + 1;
        making.type = names.typeOf(made);
        making.handle = objects.reserve(making.type);
        return making;
    }

    private int handle(RolecallTrack track, Object object) {
        if (object == null) {
            return 0;
        }
        int hash = System.identityHashCode(object);
        int handle = objects.find(object, hash);
        return handle != 0 ? handle : meet(track, object, hash);
    }

    @DontInline
    private int meet(RolecallTrack track, Object object, int hash) {
        Making making = track.making;
        if (making != null && making.inLibrary && !making.bound && making.type.get().isInstance(object)) {
            bind(making, object, hash);
            return making.handle;
        }
        int handle = objects.reserve(names.typeOf(object.getClass()));
        objects.bind(handle, object, hash);
        return handle;
    }

    private void bind(Making making, Object object, int hash) {
        if (making.type.get() != object.getClass()) {
            int type = names.typeOf(object.getClass()).number;
            output.end = output.put(output.put(output.put(output.end, RolecallOutput.RECLASS), type), making.handle);
        }
        objects.bind(making.handle, object, hash);
        making.bound = true;
    }

    /** Ends the calls above {@code depth}: the outermost as {@code tag} says, and the others by exceptions. */
    @DontInline
    void end(RolecallTrack track, int depth, int tag, Object object, long number) {
        if (!output.isOpen()) {
            return;
        }
        threads.lock();
        try {
            begin(track);
            if (track.depth > depth + 1) {
                unwind(track, depth + 1, tag == RolecallOutput.THROW ? handle(track, object) : 0);
            }
            int handle = handle(track, object);
            int at = output.put(output.end, tag);
            if (tag == RolecallOutput.RETURN_OBJECT || tag == RolecallOutput.THROW) {
                at = output.put(at, handle);
            } else if (tag != RolecallOutput.RETURN_VOID) {
                at = output.putSigned(at, number);
            }
            pop(track, at);
            track.busy = false;
            threads.unlock();
        } catch (Throwable failure) {
            track.busy = false;
            threads.locked = 0;
            survive(failure);
        }
    }

    @DontInline
    private void unwind(RolecallTrack track, int depth, int exception) {
        while (track.depth > depth) {
            pop(track, output.put(output.put(output.end, RolecallOutput.THROW), exception));
            begin(track);
        }
    }

    @ForceInline
    private void pop(RolecallTrack track, int recordEnd) {
        output.end = recordEnd;
        track.depth--;
        track.site = 0;
        Making making = track.making;
        if (making != null && making.depth > track.depth) {
            track.making = making.outer;
            if (!making.bound) {
                objects.discard(making.handle);
            }
        }
    }

    void built(RolecallTrack track, int depth, Object object) {
        Making making = track.making;
        if (making != null && !making.bound && making.depth <= depth + 1) {
            locked(track, Job.BIND, object, null, 0);
        }
    }

    int resume(RolecallTrack track, int point) {
        if (!names.isDefined(point)) {
            locked(track, Job.DEFINE, null, null, point);
        }
        return track.depth;
    }

    RolecallType typeOf(RolecallTrack track, Class<?> wanted) {
        RolecallType type = names.find(wanted);
        if (type == null) {
            locked(track, Job.NAME, wanted, null, 0);
            type = names.find(output.isOpen() ? wanted : Object.class);
        }
        return type;
    }

    void text(RolecallTrack track, String text, String keep) {
        String kept = texts.kept(text, keep, track);
        if (kept != null) {
            locked(track, Job.TEXT, text, kept, 0);
        }
    }

    /** Not an enum, whose initialiser would run inside a probe. */
    private interface Job {
        int BIND = 0;
        int DEFINE = 1;
        int NAME = 2;
        int TEXT = 3;
    }

    @DontInline
    private void locked(RolecallTrack track, int job, Object subject, String text, int point) {
        if (!output.isOpen()) {
            return;
        }
        threads.lock();
        try {
            begin(track);
            switch (job) {
                case Job.BIND -> {
                    int hash = System.identityHashCode(subject);
                    if (!track.making.inLibrary || objects.find(subject, hash) == 0) {
                        bind(track.making, subject, hash);
                    }
                }
                case Job.DEFINE -> names.define(RolecallUnit.at(point));
                case Job.NAME -> names.typeOf((Class<?>) subject);
                default -> putText(handle(track, subject), text);
            }
            track.busy = false;
            threads.unlock();
        } catch (Throwable failure) {
            track.busy = false;
            threads.locked = 0;
            survive(failure);
        }
    }

    private void putText(int handle, String text) {
        if (!objects.hasText(handle)) {
            String start = text.length() > TEXT_LIMIT ? text.substring(0, TEXT_LIMIT) + "..." : text;
            output.end = output.putText(output.put(output.put(output.end, RolecallOutput.TEXT), handle), start);
            objects.markText(handle);
        }
    }
}
