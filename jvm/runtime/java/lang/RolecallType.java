package java.lang;

import java.lang.ref.WeakReference;

/** A class that a recording has met, and the virtual methods for which its objects run traced code. */
final class RolecallType extends WeakReference<Class<?>> {
    final int hash;
    final int number;
    final RolecallType next;
    /** Null if the class is not traced. */
    final RolecallUnit unit;
    /** Whether it and all its superclasses but {@code Object} are traced, so that no override is unknown. */
    private final boolean isWhollyTraced;
    /** Open addressing, by the hashes of names and descriptors; the lowest bit says that the method is traced. */
    private final int[] methods;

    RolecallType(Class<?> type, int number, RolecallUnit unit, RolecallType[] supers, RolecallType next) {
        super(type);
        this.hash = System.identityHashCode(type);
        this.number = number;
        this.next = next;
        this.unit = unit;
        boolean hasSuperclass = type.getSuperclass() != null;
        isWhollyTraced = type == Object.class || unit != null && (!hasSuperclass || supers[0].isWhollyTraced);
        int inherited = unit == null ? 0 : isWhollyTraced ? supers.length : 1;
        int count = unit == null ? 0 : unit.methods.length;
        for (int index = 0; index < inherited; index++) {
            for (int method : supers[index].methods) {
                count += method == 0 ? 0 : 1;
            }
        }
        methods = new int[Integer.highestOneBit(count + 1) * 4];
        if (unit != null) {
            addAll(unit.methods);
        }
        for (int index = 0; index < inherited; index++) {
            addAll(supers[index].methods);
        }
    }

    private RolecallType(RolecallType same, RolecallType next) {
        super(same.get());
        hash = same.hash;
        number = same.number;
        unit = same.unit;
        isWhollyTraced = same.isWhollyTraced;
        methods = same.methods;
        this.next = next;
    }

    /** A copy for another chain, since chains are read without a lock. */
    RolecallType before(RolecallType other) {
        return new RolecallType(this, other);
    }

    private void addAll(int[] more) {
        for (int method : more) {
            if (method != 0 && methods[placeOf(method)] == 0) {
                methods[placeOf(method)] = method;
            }
        }
    }

    private int placeOf(int signature) {
        int mask = methods.length - 1;
        int at = signature >> 1 & mask;
        while (methods[at] != 0 && (methods[at] ^ signature) >> 1 != 0) {
            at = at + 1 & mask;
        }
        return at;
    }

    boolean traces(int signature) {
        return (methods[placeOf(signature)] & 1) != 0;
    }
}
