package java.lang;

import java.io.File;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/**
 * Refuses what a test must not do; src/testgen/guards.rs says which of the JDK's methods call it.
 * It prevents accidents, and is no sandbox.
 */
public final class RolecallGuard {
    /** The mode of a {@code RandomAccessFile} that only reads. */
    private static final int READ_ONLY = 1;

    /** Null until the JVM has started. */
    private static volatile String scratch;
    /** The thread that is doing rolecall's own work, if any. */
    private static volatile Thread trusted;

    /** Thrown in place of ending the JVM. */
    public static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit(int status) {
            super(Integer.toString(status));
        }
    }

    /** Thrown in place of doing what a test must not. */
    public static final class Refusal extends SecurityException {
        private static final long serialVersionUID = 1;

        Refusal(String deed) {
            super("rolecall keeps tests from " + deed);
        }
    }

    private RolecallGuard() {}

    public static void confine(File folder) throws IOException {
        scratch = folder.getCanonicalPath() + File.separator;
    }

    public static void trust(Thread thread) {
        trusted = thread;
    }

    private static boolean applies() {
        return scratch != null && trusted != Thread.currentThread();
    }

    /** {@code place} is a path, a file or its name; null stands for the folder of temporary files. */
    public static void write(Object place) {
        if (place == null || !applies()) {
            return;
        }
        File file = new File(place instanceof File ? ((File) place).getPath() : place.toString());
        try {
            // A link is changed where it stands and written through to where it leads, so both must be inside.
            File parent = file.getAbsoluteFile().getParentFile();
            boolean isDangling = !file.exists() && java.nio.file.Files.isSymbolicLink(file.toPath());
            boolean isScratch = (file.getCanonicalPath() + File.separator).equals(scratch);
            if (isInside(file) && !isDangling && (isInside(parent) || isScratch)) {
                return;
            }
        } catch (IOException | java.nio.file.InvalidPathException unknowable) {
            // Refused below.
        }
        refuse("changing a file outside the scratch folder");
    }

    private static boolean isInside(File file) throws IOException {
        return file != null && (file.getCanonicalPath() + File.separator).startsWith(scratch);
    }

    public static void open(Object name, int mode) {
        if (mode != READ_ONLY) {
            write(name);
        }
    }

    public static void open(Path path, Set<? extends OpenOption> options) {
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)
                || options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
            write(path);
        }
    }

    public static void folderStream() {
        refuse("changing files through a directory stream");
    }

    public static void process() {
        refuse("starting or ending a process");
    }

    public static void network() {
        refuse("using the network");
    }

    public static void exit(int status) {
        if (applies()) {
            throw new Exit(status);
        }
    }

    private static void refuse(String deed) {
        if (applies()) {
            throw new Refusal(deed);
        }
    }
}
