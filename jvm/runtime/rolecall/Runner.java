package rolecall;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** The warm JVM that compiles sources and runs tests; src/testgen/jvm.rs is the other end. */
public final class Runner {
    static final int NEEDS_CLASS = 1;

    private static final int DONE = 0;
    private static final int COMPILE = 1;
    private static final int OPEN = 2;
    private static final int RUN = 3;
    private static final int FRESH = 1;
    private static final int RECORD = 2;
    private static final int OBSERVE = 4;
    private static final int PRINT_LIMIT = 1 << 20;
    private static final int TRACE_LIMIT = 1 << 25;
    private static final int POLL_MILLISECONDS = 10;
    private static final long OVERDUE_NANOSECONDS = 1_000_000_000L;

    private final Channel channel =
            new Channel(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
    private final Map<Integer, Subject> subjects = new HashMap<>();
    private final Thread tester = Thread.currentThread();
    private final Scratch scratch = new Scratch();
    /** The id of the rolecall process. */
    private final long owner;
    private Compiler compiler;
    /** When the running test is to be woken from any wait; 0 between tests. */
    private volatile long wakeAt;
    /** The last such time at which a test was. */
    private volatile long wokenAt = -1;

    private Runner(long owner) {
        this.owner = owner;
    }

    public static void main(String[] arguments) {
        PrintStream errors = System.err;
        try {
            new Runner(Long.parseLong(arguments[0])).serve();
        } catch (IOException | RuntimeException | Error ended) {
            errors.println(ended);
        } finally {
            halt();
        }
    }

    private static void halt() {
        RolecallGuard.trust(Thread.currentThread());
        Runtime.getRuntime().halt(0);
    }

    private void serve() throws IOException {
        RolecallGuard.confine(scratch.folder);
        Thread watchdog = new Thread(this::watch, "rolecall");
        watchdog.setDaemon(true);
        watchdog.start();
        while (true) {
            channel.out.writeInt(DONE);
            channel.out.flush();
            switch (channel.in.readInt()) {
                case COMPILE -> compile();
                case OPEN -> {
                    int number = channel.in.readInt();
                    subjects.remove(channel.in.readInt());
                    subjects.put(number, new Subject(channel));
                }
                case RUN -> run();
                default -> runProjectTests();
            }
        }
    }

    private void compile() throws IOException {
        RolecallGuard.trust(tester);
        compiler = compiler == null ? new Compiler() : compiler;
        compiler.compile(channel);
        RolecallGuard.trust(null);
    }

    private void watch() {
        while (true) {
            java.util.concurrent.locks.LockSupport.parkNanos(POLL_MILLISECONDS * 1_000_000L);
            Thread.interrupted();
            long deadline = wakeAt;
            if (deadline != 0 && System.nanoTime() - deadline > 0 && tester.getState() != Thread.State.RUNNABLE) {
                wokenAt = deadline;
                tester.interrupt();
            }
            // A test that hangs never finds the pipe closed, and a rolecall that was killed cannot end it.
            if (deadline != 0 && System.nanoTime() - deadline > OVERDUE_NANOSECONDS && isOrphaned()) {
                halt();
            }
        }
    }

    private boolean isOrphaned() {
        return ProcessHandle.current().parent().filter(parent -> parent.pid() == owner).isEmpty();
    }

    void wakeAfter(int milliseconds) {
        wakeAt = System.nanoTime() + milliseconds * 1_000_000L;
    }

    /** Whether the running test was interrupted. One that is only slow is not. */
    boolean wasWoken() {
        return wokenAt == wakeAt;
    }

    private void enter(Subject subject, ClassLoader loader, Bounded printed, Bounded complaints) {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(complaints, true, StandardCharsets.UTF_8));
        tester.setContextClassLoader(loader);
        subject.allowLoading(true);
    }

    private void runProjectTests() throws IOException {
        Subject subject = subjects.get(channel.in.readInt());
        int flags = channel.in.readInt();
        ProjectTests tests = new ProjectTests(channel, this, subject, (flags & RECORD) != 0);
        scratch.empty();
        RolecallGuard.trust(tester);
        tests.linkFiles(scratch.folder);
        RolecallGuard.trust(null);
        Subject.Loader loader = subject.loader((flags & FRESH) != 0);
        // Tests set these, and not all put them back.
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        enter(subject, loader, new Bounded(0), new Bounded(0));
        String problem = tests.run(loader);
        wakeAt = 0;
        Thread.interrupted();
        subject.allowLoading(false);
        System.setProperties(properties);
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        scratch.empty();
        channel.out.writeInt(DONE);
        channel.writeText(problem);
    }

    private void run() throws IOException {
        Subject subject = subjects.get(channel.in.readInt());
        int flags = channel.in.readInt();
        int fuel = channel.in.readInt();
        int patience = channel.in.readInt();
        Test test = new Test(channel);
        if ((flags & (FRESH | OBSERVE)) != 0) {
            scratch.empty();
        }
        Subject.Loader loader = subject.loader((flags & FRESH) != 0);
        Bounded printed = new Bounded((flags & OBSERVE) != 0 ? PRINT_LIMIT : 0);
        Bounded complaints = new Bounded((flags & OBSERVE) != 0 ? PRINT_LIMIT : 0);
        Bounded trace = new Bounded(TRACE_LIMIT);
        enter(subject, loader, printed, complaints);
        RolecallBranches.begin(subject.spots, fuel);
        RolecallRecorder recorder = (flags & RECORD) != 0 ? new RolecallRecorder(trace) : null;
        wakeAfter(patience);
        test.run(loader, (flags & OBSERVE) != 0);
        wakeAt = 0;
        Thread.interrupted();
        if (recorder != null) {
            recorder.finish();
        }
        int[] spots = RolecallBranches.end();
        subject.allowLoading(false);

        channel.out.writeInt(DONE);
        test.report(channel);
        channel.out.writeInt(spots.length);
        for (int spot : spots) {
            channel.out.writeInt(spot);
            channel.out.writeDouble(RolecallBranches.distance(spot));
        }
        channel.writeBytes(printed.toByteArray());
        channel.writeBytes(complaints.toByteArray());
        channel.writeText((flags & OBSERVE) != 0 ? scratch.describe() : "");
        channel.writeBytes(trace.toByteArray());
    }
}
