package rolecall;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/** The warm JVM that compiles sources and runs generated tests; src/testgen/jvm.rs is the other end. */
public final class Runner {
    static final int NEEDS_CLASS = 1;

    private static final int DONE = 0;
    private static final int COMPILE = 1;
    private static final int OPEN = 2;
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
    private final File scratch = new File("").getAbsoluteFile();
    /** The id of the rolecall process. */
    private final long owner;
    private Compiler compiler;
    /** When the running test is to be woken from any wait; 0 between tests. */
    private volatile long wakeAt;

    /** Keeps the start of what it is given. */
    private static final class Bounded extends ByteArrayOutputStream {
        private final int limit;

        Bounded(int limit) {
            this.limit = limit;
        }

        @Override
        public synchronized void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, Math.min(length, limit - count));
        }
    }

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
        RolecallGuard.confine(scratch);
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
                default -> run();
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

    private void run() throws IOException {
        Subject subject = subjects.get(channel.in.readInt());
        int flags = channel.in.readInt();
        int fuel = channel.in.readInt();
        int patience = channel.in.readInt();
        Test test = new Test(channel);
        if ((flags & FRESH) != 0) {
            empty(scratch);
        }
        Subject.Loader loader = subject.loader((flags & FRESH) != 0);
        Bounded printed = new Bounded((flags & OBSERVE) != 0 ? PRINT_LIMIT : 0);
        Bounded complaints = new Bounded((flags & OBSERVE) != 0 ? PRINT_LIMIT : 0);
        Bounded trace = new Bounded(TRACE_LIMIT);
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(complaints, true, StandardCharsets.UTF_8));
        tester.setContextClassLoader(loader);

        subject.allowLoading(true);
        RolecallBranches.begin(subject.spots, fuel);
        RolecallRecorder recorder = (flags & RECORD) != 0 ? new RolecallRecorder(trace) : null;
        wakeAt = System.nanoTime() + patience * 1_000_000L;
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
        channel.writeBytes(trace.toByteArray());
    }

    private static void empty(File folder) {
        File[] files = folder.listFiles();
        for (File file : files == null ? new File[0] : files) {
            if (!Files.isSymbolicLink(file.toPath())) {
                empty(file);
                file.delete();
            }
        }
    }
}
