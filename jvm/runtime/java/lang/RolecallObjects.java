package java.lang;

import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.ForceInline;

/** A weak identity table from objects to handles, which are used again once their objects are collected. */
final class RolecallObjects {
    private static final int BATCH = 1024;
    private static final int HAS_TEXT = Integer.MIN_VALUE;
    /** Roughly what a handle takes of the heap, in the arrays and as a reference. */
    private static final int HANDLE_BYTES = 96;
    /** The new objects that pay for a collection of a small heap. */
    private static final int FEWEST_NEW = 120_000;

    private final RolecallOutput output;
    /** Open addressing; hashes above handles, so that the collector has nothing to scan. */
    private long[] index = new long[1 << 12];
    private WeakReference<?>[] references = new WeakReference<?>[1 << 11];
    /** By handle: the identity hash, and {@link #HAS_TEXT}. */
    private int[] hashes = new int[1 << 11];
    private int[] free = new int[1 << 11];
    private int freeCount;
    private int highest;
    private int indexed;
    private int survivors;
    private long allowance = newAllowed(0);
    /** Cleared by the next collection. */
    private WeakReference<Object> canary = new WeakReference<>(new Object());

    RolecallObjects(RolecallOutput output) {
        this.output = output;
    }

    /** 0 if the object has no handle. */
    @ForceInline
    int find(Object object, int hash) {
        long[] slots = index;
        int mask = slots.length - 1;
        for (int at = hash & mask; slots[at] != 0; at = at + 1 & mask) {
            if ((int) (slots[at] >> 32) == hash && references[(int) slots[at]].get() == object) {
                return (int) slots[at];
            }
        }
        return 0;
    }

    /** Announces a new object, which {@link #bind} or {@link #discard} must follow. */
    int reserve(RolecallType type) {
        int handle = freeCount > 0 ? free[freeCount - 1] : highest + 1;
        if (handle == references.length) {
            grow();
        }
        output.end = output.put(output.put(output.put(output.end, RolecallOutput.OBJECT), handle), type.number);
        if (freeCount > 0) {
            freeCount--;
        } else {
            highest = handle;
        }
        return handle;
    }

    void bind(int handle, Object object, int hash) {
        references[handle] = new WeakReference<>(object);
        hashes[handle] = hash;
        insert(index, handle);
        indexed++;
    }

    /** For an object whose construction failed. */
    void discard(int handle) {
        output.end = output.put(output.put(output.put(output.end, RolecallOutput.COLLECT), 1), handle);
        free[freeCount++] = handle;
    }

    /** Gives the program its heap back, once nothing more is recorded. */
    void forgetAll() {
        for (int handle = 0; handle <= highest; handle++) {
            references[handle] = null;
        }
        clearIndex();
    }

    private void clearIndex() {
        for (int at = 0; at < index.length; at++) {
            index[at] = 0;
        }
    }

    boolean hasText(int handle) {
        return hashes[handle] < 0;
    }

    void markText(int handle) {
        hashes[handle] |= HAS_TEXT;
    }

    private void insert(long[] slots, int handle) {
        int hash = hashes[handle] & ~HAS_TEXT;
        int mask = slots.length - 1;
        int at = hash & mask;
        while (slots[at] != 0) {
            at = at + 1 & mask;
        }
        slots[at] = (long) hash << 32 | handle;
    }

    private void grow() {
        RolecallRecorder.reserveStack();
        int size = references.length * 2;
        WeakReference<?>[] moreReferences = new WeakReference<?>[size];
        int[] moreHashes = new int[size];
        int[] moreFree = new int[size];
        long[] slots = new long[size * 2];
        System.arraycopy(references, 0, moreReferences, 0, references.length);
        System.arraycopy(hashes, 0, moreHashes, 0, hashes.length);
        references = moreReferences;
        hashes = moreHashes;
        free = moreFree;
        reindex(slots);
    }

    private void reindex(long[] slots) {
        indexed = 0;
        for (int handle = 1; handle <= highest; handle++) {
            if (references[handle] != null) {
                insert(slots, handle);
                indexed++;
            }
        }
        index = slots;
    }

    /** Whether a collection has run, and enough objects are new to pay for a sweep. */
    boolean isWorthSweeping() {
        return hasCollected() && indexed - survivors >= survivors / 4;
    }

    /**
     * Whether to {@link #collect}. Our references overflow the young generation, and once old they keep their objects
     * until the whole heap is collected, which may be never.
     */
    boolean isCrowded() {
        return indexed > allowance;
    }

    void collect() {
        Runtime runtime = Runtime.getRuntime();
        runtime.gc();
        long kept = runtime.totalMemory() - runtime.freeMemory();
        int before = indexed;
        sweep();
        allowance = indexed + newAllowed(kept - (long) (before - indexed) * HANDLE_BYTES);
    }

    /** As many as outweigh what is alive, so that collecting costs the same for each, however large the heap is. */
    private static long newAllowed(long liveBytes) {
        long heap = Runtime.getRuntime().maxMemory();
        long affordable = Math.min(liveBytes, (heap - liveBytes) / 4) / HANDLE_BYTES;
        return Math.max(affordable, Math.min(FEWEST_NEW, heap / 8 / HANDLE_BYTES));
    }

    boolean hasCollected() {
        return canary.get() == null;
    }

    /** Reports the objects that are gone. */
    void sweep() {
        canary = new WeakReference<>(new Object());
        int reported = freeCount;
        // From the top, so that the low handles, which are short, are used first.
        for (int handle = highest; handle > 0; handle--) {
            if (references[handle] != null && references[handle].get() == null) {
                references[handle] = null;
                free[freeCount++] = handle;
            }
        }
        if (reported < freeCount) {
            clearIndex();
            reindex(index);
        }
        survivors = indexed;
        for (int last = freeCount; last > reported; last -= BATCH) {
            int count = last - reported < BATCH ? last - reported : BATCH;
            int at = output.put(output.put(output.end, RolecallOutput.COLLECT), count);
            for (int next = last - 1; next >= last - count; next--) {
                at = output.put(at, free[next]);
            }
            output.end = at;
            if (output.isFull()) {
                output.flush();
            }
        }
    }
}
