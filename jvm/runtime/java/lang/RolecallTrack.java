package java.lang;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;

/**
 * One thread's share of a recording, and the probes that rewritten code calls.
 *
 * <p>It stands in {@code java.lang} because every class loader and module can see that package. It has no static
 * initialiser, as rewritten JDK classes call it while the JVM boots.
 *
 * <p>A rewritten method keeps its track and its depth in two new locals. Each probe is told that depth, and first ends
 * the calls above it whose own ends were lost.
 */
public final class RolecallTrack {
    /** The depth of a method whose entry was not recorded. */
    private static final int UNSEEN = Integer.MAX_VALUE;

    static RolecallRecorder recorder;
    private static RolecallTrack muted;

    /** One more than the point of the call being made; negative for {@code super(...)} and {@code this(...)}. */
    public int site;

    final RolecallRecorder owner;
    final long threadId;
    final WeakReference<Thread> thread;
    RolecallTrack next;
    int number = -1;
    int depth;
    /** Set inside the recorder, whose own calls into the JDK are not events. */
    boolean busy;
    Making making;
    /** The innermost call that Mockito is answering. */
    RolecallMockCall mockCall;

    /** An object that has a handle, but that no probe can be given before its constructors have run. */
    static final class Making {
        Making outer;
        RolecallType type;
        int depth;
        int handle;
        /** Whether a constructor that is not traced is running, and may pass the object on. */
        boolean inLibrary;
        boolean bound;
    }

    RolecallTrack(RolecallRecorder owner, long threadId, WeakReference<Thread> thread) {
        this.owner = owner;
        this.threadId = threadId;
        this.thread = thread;
    }

    @DontInline
    public static RolecallTrack current() {
        RolecallRecorder active = recorder;
        if (active != null) {
            RolecallTrack track = active.threads.current();
            if (track != null && !track.busy) {
                return track;
            }
        }
        if (muted == null) {
            muted = new RolecallTrack(null, 0, null);
        }
        return muted;
    }

    /** Hides this thread's events until {@link #unmute} is called on the result. */
    public static RolecallTrack mute() {
        RolecallTrack track = current();
        track.busy = true;
        return track;
    }

    public void unmute() {
        busy = false;
    }

    @DontInline
    public static int enter(
            Object receiver, Object a, Object b, Object c, long p, long q, int code, RolecallTrack track) {
        if (track.owner == null) {
            return UNSEEN;
        }
        RolecallMockCall mocked = track.mockCall;
        int open = mocked == null ? -1 : mocked.depthIfSame(code >>> RolecallRecorder.POINT_SHIFT, receiver);
        return open >= 0 ? open : track.owner.event(track, -1, code, receiver, a, b, c, p, q);
    }

    /** Starts a method that the compiler made, which has no event of its own. */
    @DontInline
    public static int resume(int point, RolecallTrack track) {
        return track.owner == null ? UNSEEN : track.owner.resume(track, point);
    }

    /** A field write, or a call of a method that is not traced. */
    @DontInline
    public static void event(
            Object receiver, Object a, Object b, Object c, long p, long q, int code, RolecallTrack track, int depth) {
        if (track.owner != null) {
            track.owner.event(track, depth, code, receiver, a, b, c, p, q);
        }
    }

    /** A virtual call: an event only if the method that it selects will not report itself. */
    @DontInline
    public static void dispatch(Object receiver, Object a, Object b, Object c, long p, long q, int code,
            RolecallTrack track, int depth, int signature) {
        if (track.owner == null || receiver == null) {
            return;
        }
        if (track.owner.typeOf(track, receiver.getClass()).traces(signature)) {
            track.site = (code >>> RolecallRecorder.POINT_SHIFT) + 1;
        } else {
            track.owner.event(track, depth, code, receiver, a, b, c, p, q);
        }
    }

    /** {@code keep} is empty for all of the text, or an expression whose groups match what to record. */
    public static void text(Object value, Object keep, RolecallTrack track) {
        if (track.owner != null && value instanceof String) {
            track.owner.text(track, (String) value, (String) keep);
        }
    }

    /** The call that was opened above {@code depth}, if one was, returns. */
    public static void leave(RolecallTrack track, int depth) {
        if (track.depth > depth) {
            track.owner.end(track, depth, RolecallOutput.RETURN_VOID, null, 0);
        }
    }

    public static void leave(Object result, RolecallTrack track, int depth) {
        if (track.depth > depth) {
            track.owner.end(track, depth, RolecallOutput.RETURN_OBJECT, result, 0);
        }
    }

    public static void leave(long result, int tag, RolecallTrack track, int depth) {
        if (track.depth > depth) {
            track.owner.end(track, depth, tag, null, result);
        }
    }

    public static void thrown(Object exception, RolecallTrack track, int depth) {
        if (track.depth > depth) {
            track.owner.end(track, depth, RolecallOutput.THROW, exception, 0);
        }
    }

    /** A constructor has returned, so the object that was being made can be told by its identity. */
    @DontInline
    public static void built(Object object, RolecallTrack track, int depth) {
        if (track.owner != null) {
            track.owner.built(track, depth, object);
            leave(track, depth);
        }
    }
}
