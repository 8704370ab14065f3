package java.lang;

import java.util.Arrays;

/**
 * How near a test came to each line and each way out of a branch; src/testgen/branches.rs adds the calls.
 * They also burn the test's fuel, which ends an endless loop at the same place on every run.
 */
public final class RolecallBranches {
    private static final InheritableThreadLocal<Object> TEST_OF_THREAD = new InheritableThreadLocal<>();
    private static final int TEXT_COMPARED = 256;

    /** One more than the least distance, so that 0 stands for a spot that the test did not come near. */
    private static double[] nearest = new double[0];
    private static int[] touched = new int[0];
    private static int touchedCount;
    private static Thread tester;
    private static volatile Object test;
    private static volatile boolean admitsAll;
    private static long fuel;
    /** How far apart the operands of the comparison were whose result is about to be tested. */
    private static double gap;

    /** Thrown into a test that has run too long, and into the threads that an earlier one left behind. */
    public static final class Spent extends Error {
        private static final long serialVersionUID = 1;

        Spent() {
            super(null, null, false, false);
        }
    }

    private RolecallBranches() {}

    public static void begin(int spots, long allowance) {
        if (spots > nearest.length) {
            nearest = new double[spots];
            touched = new int[spots];
        }
        refuel(allowance);
        tester = Thread.currentThread();
        test = new Object();
        TEST_OF_THREAD.set(test);
    }

    /** Also forgets what was reached. */
    public static synchronized void refuel(long allowance) {
        for (int index = 0; index < touchedCount; index++) {
            nearest[touched[index]] = 0;
        }
        touchedCount = 0;
        fuel = allowance;
    }

    /** Until the test ends. A project's tests share pools of threads. */
    public static void admitAllThreads() {
        admitsAll = true;
    }

    public static long fuel() {
        return fuel;
    }

    /** Returns the spots that the test came near. */
    public static int[] end() {
        test = null;
        admitsAll = false;
        return Arrays.copyOf(touched, touchedCount);
    }

    public static double distance(int spot) {
        return nearest[spot] - 1;
    }

    public static boolean isSpent() {
        return fuel < 0;
    }

    private static void note(int spot, double distance) {
        if (Thread.currentThread() != tester && !admitsAll && (test == null || TEST_OF_THREAD.get() != test) || --fuel < 0) {
            stop();
        }
        approach(spot, distance);
    }

    private static void approach(int spot, double distance) {
        if (nearest[spot] == 0) {
            touch(spot, distance);
        } else if (distance + 1 < nearest[spot]) {
            nearest[spot] = distance + 1;
        }
    }

    private static synchronized void touch(int spot, double distance) {
        if (nearest[spot] == 0) {
            touched[touchedCount++] = spot;
            nearest[spot] = distance + 1;
        }
    }

    /** A class whose initialiser fails would be lost to all later tests. */
    private static void stop() {
        if (fuel == -1) {
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                if (frame.getMethodName().equals("<clinit>")) {
                    fuel = 1 << 16;
                    return;
                }
            }
        }
        throw new Spent();
    }

    public static void line(int spot) {
        note(spot, 0);
    }

    /** {@code spot} is the jump's, the next the fall-through's, and for an order the third is for equal operands. */
    private static void branch(boolean jumps, int relation, double apart, int spot) {
        if (relation > 1) {
            approach(spot + 2, apart >= 0 && apart < Double.MAX_VALUE ? apart : Double.MAX_VALUE);
        }
        note(jumps ? spot : spot + 1, 0);
        note(jumps ? spot + 1 : spot, apart >= 0 && apart < Double.MAX_VALUE ? apart + 1 : Double.MAX_VALUE);
    }

    /** Relations are numbered as the opcodes are. */
    private static boolean holds(int left, int right, int relation) {
        return switch (relation) {
            case 0 -> left == right;
            case 1 -> left != right;
            case 2 -> left < right;
            case 3 -> left >= right;
            case 4 -> left > right;
            default -> left <= right;
        };
    }

    public static void compare(int left, int right, int relation, int spot) {
        branch(holds(left, right, relation), relation, Math.abs((double) left - right), spot);
    }

    public static void compare(Object left, Object right, int relation, int spot) {
        branch(left == right == (relation == 0), relation, 0, spot);
    }

    public static void compared(int result, int relation, int spot) {
        branch(holds(result, 0, relation), relation, gap, spot);
    }

    public static void select(int value, int key, int spot) {
        note(spot, Math.abs((double) value - key));
    }

    public static void measure(long left, long right) {
        gap = left < 0 == right < 0 ? Math.abs(left - right) : Math.abs((double) left - right);
    }

    public static void measure(double left, double right) {
        gap = Math.abs(left - right);
    }

    public static void measure(float left, float right) {
        gap = Math.abs((double) left - right);
    }

    /** A missing character counts for more than any wrong one. */
    public static void measure(Object left, Object right) {
        gap = Integer.MAX_VALUE;
        if (left instanceof String && right instanceof String) {
            String one = (String) left;
            String other = (String) right;
            gap = 2.0 * Math.abs(one.length() - other.length());
            for (int index = 0; index < Math.min(TEXT_COMPARED, Math.min(one.length(), other.length())); index++) {
                double apart = Math.abs(one.charAt(index) - other.charAt(index));
                gap += apart / (apart + 1);
            }
        }
    }
}
