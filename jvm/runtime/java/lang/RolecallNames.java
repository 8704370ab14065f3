package java.lang;

/** Writes each class and point into the trace before its first use. */
final class RolecallNames {
    private final RolecallOutput output;
    private RolecallType[] types = new RolecallType[1 << 10];
    private int typeCount;
    private boolean[] defined = new boolean[1 << 12];

    RolecallNames(RolecallOutput output) {
        this.output = output;
    }

    /** Needs no lock. */
    RolecallType find(Class<?> wanted) {
        RolecallType[] table = types;
        RolecallType type = table[System.identityHashCode(wanted) & table.length - 1];
        while (type != null && type.get() != wanted) {
            type = type.next;
        }
        return type;
    }

    RolecallType typeOf(Class<?> wanted) {
        RolecallType type = find(wanted);
        return type != null ? type : add(wanted);
    }

    private RolecallType add(Class<?> added) {
        RolecallRecorder.reserveStack();
        Class<?>[] interfaces = added.getInterfaces();
        int first = added.getSuperclass() == null ? 0 : 1;
        Class<?>[] parents = new Class<?>[first + interfaces.length];
        RolecallType[] supers = new RolecallType[parents.length];
        for (int index = 0; index < parents.length; index++) {
            parents[index] = index < first ? added.getSuperclass() : interfaces[index - first];
            supers[index] = typeOf(parents[index]);
        }
        RolecallUnit unit = RolecallUnit.of(added);
        if (unit != null && !isDefined(unit.firstPoint)) {
            define(unit);
        }
        if (typeCount > types.length) {
            grow();
        }
        int at = output.putText(output.put(output.end, RolecallOutput.CLASS), nameOf(added));
        at = output.put(at, parents.length);
        for (Class<?> parent : parents) {
            at = output.putText(at, nameOf(parent));
        }
        int index = System.identityHashCode(added) & types.length - 1;
        RolecallType type = new RolecallType(added, typeCount, unit, supers, types[index]);
        output.end = at;
        typeCount++;
        types[index] = type;
        return type;
    }

    /** A hidden class loses the numbers that differ from run to run, and a lambda's is named after its interface. */
    private static String nameOf(Class<?> type) {
        String name = type.getTypeName();
        if (!type.isHidden()) {
            return name;
        }
        int lambda = name.indexOf("$$Lambda");
        if (lambda < 0 || type.getInterfaces().length == 0) {
            return name.substring(0, name.indexOf('/'));
        }
        String implemented = type.getInterfaces()[0].getName();
        return name.substring(0, lambda) + "$$Lambda$" + implemented.substring(implemented.lastIndexOf('.') + 1);
    }

    private void grow() {
        RolecallType[] table = new RolecallType[types.length * 2];
        for (RolecallType type : types) {
            for (; type != null; type = type.next) {
                if (type.get() != null) {
                    table[type.hash & table.length - 1] = type.before(table[type.hash & table.length - 1]);
                }
            }
        }
        types = table;
    }

    boolean isDefined(int point) {
        boolean[] known = defined;
        return point < known.length && known[point];
    }

    void define(RolecallUnit unit) {
        int end = unit.firstPoint + unit.pointCount;
        if (end > defined.length) {
            boolean[] more = new boolean[end * 2];
            System.arraycopy(defined, 0, more, 0, defined.length);
            defined = more;
        }
        output.end = output.putBytes(output.end, unit.definition);
        for (int point = unit.firstPoint; point < end; point++) {
            defined[point] = true;
        }
    }
}
