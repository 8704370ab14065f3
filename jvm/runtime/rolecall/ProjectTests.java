package rolecall;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs one class of the project's own tests, and reports each as it ends; src/testgen/project/run.rs is the other end. */
final class ProjectTests implements Frameworks.Listener {
    private static final int TEST_ENDED = 2;

    private static final int PASSED = 0;
    private static final int FAILED = 1;
    private static final int UNLINKED = 2;
    private static final int SPENT = 3;
    private static final int STOPPED = 4;

    private static final int CAUSES = 16;
    private static final int TRACE_LIMIT = 1 << 24;
    /** Tests write into these, so they get their own. */
    private static final List<String> OUTPUT_FOLDERS = List.of("target", "build");
    /** Where Maven and Gradle copy resources to, and from where. */
    private static final Map<String, String> COPIES = Map.of(
            "target/classes", "src/main/resources", "target/test-classes", "src/test/resources",
            "build/resources/main", "src/main/resources", "build/resources/test", "src/test/resources");

    private final Channel channel;
    private final Runner runner;
    private final Subject subject;
    private final boolean records;
    private final int fuel;
    private final int patience;
    private final long deadline;
    private final File folder;
    private final int framework;
    private final String className;
    private final String only;
    private final int[] watched;
    private Bounded trace;
    private RolecallRecorder recorder;
    private boolean isOver;

    /** No framework catches an error of this kind and goes on. */
    private static final class OutOfTime extends OutOfMemoryError {
        private static final long serialVersionUID = 1;
    }

    ProjectTests(Channel channel, Runner runner, Subject subject, boolean records) throws IOException {
        this.channel = channel;
        this.runner = runner;
        this.subject = subject;
        this.records = records;
        fuel = channel.in.readInt();
        patience = channel.in.readInt();
        deadline = System.nanoTime() + channel.in.readInt() * 1_000_000L;
        folder = new File(channel.readText());
        framework = channel.in.readInt();
        className = channel.readText();
        only = channel.readText();
        watched = new int[channel.in.readInt()];
        for (int index = 0; index < watched.length; index++) {
            watched[index] = channel.in.readInt();
        }
    }

    /** Tests read their data by paths from their module's folder. The guards let nothing be written through a link. */
    void linkFiles(File scratch) {
        link(folder, scratch, OUTPUT_FOLDERS);
        OUTPUT_FOLDERS.forEach(name -> new File(scratch, name).mkdir());
        COPIES.forEach((copy, original) -> link(new File(folder, original), new File(scratch, copy), List.of()));
    }

    private static void link(File from, File into, List<String> leftOut) {
        File[] files = from.listFiles();
        for (File file : files == null ? new File[0] : files) {
            try {
                if (!leftOut.contains(file.getName())) {
                    into.mkdirs();
                    Files.createSymbolicLink(new File(into, file.getName()).toPath(), file.toPath());
                }
            } catch (IOException | UnsupportedOperationException noLinks) {
                // The tests that need the file fail.
            }
        }
    }

    /** Returns why the class could not be run, if so. Frameworks are numbered as src/testgen/project numbers them. */
    String run(ClassLoader loader) {
        RolecallBranches.begin(subject.spots, fuel);
        RolecallBranches.admitAllThreads();
        beginTest();
        try {
            Class<?> type = Class.forName(className, false, loader);
            switch (framework) {
                case 0 -> Frameworks.junit3(type, loader, only, this);
                case 1 -> Frameworks.junit4(type, loader, only, this);
                case 2 -> new Jupiter(loader).run(type, only, this);
                default -> Frameworks.testng(type, loader, only, this);
            }
            return "";
        } catch (ReflectiveOperationException | IOException | RuntimeException | Error failure) {
            Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
            return cause instanceof VirtualMachineError || cause instanceof RolecallBranches.Spent ? "" : cause.toString();
        } finally {
            synchronized (subject) {
                isOver = true;
            }
            finishTrace();
            RolecallBranches.end();
        }
    }

    /** What happens between two tests sets up the second. */
    private void beginTest() {
        RolecallBranches.refuel(fuel);
        trace = new Bounded(TRACE_LIMIT);
        try {
            recorder = records ? new RolecallRecorder(trace) : null;
        } catch (IOException never) {
            throw new UncheckedIOException(never);
        }
        runner.wakeAfter(patience);
    }

    private void finishTrace() {
        if (recorder != null) {
            recorder.finish();
        }
    }

    @Override
    public void started() {
        if (System.nanoTime() - deadline > 0) {
            throw new OutOfTime();
        }
        runner.wakeAfter(patience);
    }

    @Override
    public void ended(String id, Throwable failure) {
        finishTrace();
        long burnt = fuel - RolecallBranches.fuel();
        int[] reached = Arrays.stream(watched).filter(spot -> RolecallBranches.distance(spot) == 0).toArray();
        int status = RolecallBranches.isSpent() ? SPENT : failure == null ? PASSED : runner.wasWoken() ? STOPPED : FAILED;
        RolecallBranches.refuel(fuel);
        Thread.interrupted();
        String detail = failure == null ? "" : failure.toString();
        status = status == FAILED ? statusOf(failure) : status;
        // The lock keeps the requests for classes off the channel.
        synchronized (subject) {
            if (!isOver) {
                report(id, status, detail, (int) Math.min(burnt, Integer.MAX_VALUE), reached);
                beginTest();
            }
        }
    }

    private static int statusOf(Throwable failure) {
        for (int depth = 0; failure != null && depth < CAUSES; depth++, failure = failure.getCause()) {
            if (failure instanceof OutOfTime || failure instanceof RolecallGuard.Refusal) {
                return STOPPED;
            } else if (failure instanceof OutOfMemoryError) {
                return SPENT;
            } else if (failure instanceof LinkageError && !(failure instanceof ExceptionInInitializerError)
                    || isFailedLookup(failure)) {
                return UNLINKED;
            }
        }
        return FAILED;
    }

    /** A test that looks up a private name fails where that name has changed. */
    private static boolean isFailedLookup(Throwable failure) {
        return failure instanceof NoSuchFieldException || failure instanceof NoSuchMethodException
                || failure instanceof ClassNotFoundException;
    }

    private void report(String id, int status, String detail, int burnt, int[] reached) {
        try {
            channel.out.writeInt(TEST_ENDED);
            channel.writeText(id);
            channel.out.writeInt(status);
            channel.writeText(detail);
            channel.out.writeInt(burnt);
            channel.out.writeInt(reached.length);
            for (int spot : reached) {
                channel.out.writeInt(spot);
            }
            channel.writeBytes(trace.toByteArray());
            channel.out.flush();
        } catch (IOException broken) {
            throw new UncheckedIOException(broken);
        }
    }
}
