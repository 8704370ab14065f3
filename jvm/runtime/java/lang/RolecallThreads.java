package java.lang;

import java.lang.ref.WeakReference;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;

/** Finds a thread's track without calling any code that may be traced, and holds the lock that orders all events. */
final class RolecallThreads {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long THREAD_ID = UNSAFE.objectFieldOffset(Thread.class, "tid");
    private static final long LOCKED = UNSAFE.objectFieldOffset(RolecallThreads.class, "locked");

    private final RolecallRecorder owner;
    private RolecallTrack[] table = new RolecallTrack[64];
    private int count;
    /** Cleared by a plain store where a call might overflow the stack again. */
    volatile int locked;

    RolecallThreads(RolecallRecorder owner) {
        this.owner = owner;
    }

    /** Null while the thread's own constructor runs, as it does for a thread that native code attaches. */
    @ForceInline
    RolecallTrack current() {
        long id = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
        RolecallTrack track = find(id);
        return track != null || id == 0 ? track : add(id);
    }

    private RolecallTrack find(long id) {
        RolecallTrack[] tracks = table;
        RolecallTrack track = tracks[(int) id & tracks.length - 1];
        while (track != null && track.threadId != id) {
            track = track.next;
        }
        return track;
    }

    private RolecallTrack add(long id) {
        RolecallRecorder.reserveStack();
        lock();
        try {
            // The search without the lock can miss a track while the table is rebuilt.
            RolecallTrack track = find(id);
            if (track == null) {
                if (count > table.length) {
                    rebuild();
                }
                track = new RolecallTrack(owner, id, new WeakReference<>(Thread.currentThread()));
                insert(table, track);
            }
            return track;
        } finally {
            locked = 0;
        }
    }

    private void insert(RolecallTrack[] tracks, RolecallTrack track) {
        int index = (int) track.threadId & tracks.length - 1;
        track.next = tracks[index];
        tracks[index] = track;
        count++;
    }

    private void rebuild() {
        int alive = 0;
        for (RolecallTrack track : table) {
            for (; track != null; track = track.next) {
                alive += track.thread.get() == null ? 0 : 1;
            }
        }
        RolecallTrack[] tracks = new RolecallTrack[alive * 2 > table.length ? table.length * 2 : table.length];
        count = 0;
        for (RolecallTrack track : table) {
            while (track != null) {
                RolecallTrack next = track.next;
                if (track.thread.get() != null) {
                    insert(tracks, track);
                }
                track = next;
            }
        }
        table = tracks;
    }

    void lock() {
        if (!UNSAFE.compareAndSetInt(this, LOCKED, 0, 1)) {
            contend();
        }
    }

    /** Parking would use up the program's permits, and a virtual thread must not be unmounted inside the scheduler. */
    private void contend() {
        boolean isVirtual = Thread.currentThread().getClass().getName() == "java.lang.VirtualThread";
        for (int tries = 0; locked != 0 || !UNSAFE.compareAndSetInt(this, LOCKED, 0, 1); tries++) {
            if (isVirtual || tries < 4) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    void unlock() {
        UNSAFE.putIntRelease(this, LOCKED, 0);
    }
}
