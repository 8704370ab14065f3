package rolecall;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.Unsafe;

/** Starts the recorder, and has rolecall rewrite each class as it is loaded; src/jvm/serve.rs is the other end. */
public final class Agent implements ClassFileTransformer {
    /** The JVM's own hooks run in the order of their slots, and the program's are in slot 1. */
    private static final int LAST_HOOK = 9;
    private static final int FLUSH_MILLISECONDS = 50;

    /** Removed to tell rolecall that the recording has failed. */
    private static File intact;

    private final Channel channel;
    private boolean isBroken;

    private Agent(Channel channel) {
        this.channel = channel;
    }

    /** {@code commandFile} holds the rewriter's command line, a word on each line. */
    public static void premain(String commandFile, Instrumentation instrumentation) {
        intact = new File(new File(commandFile).getParentFile(), "intact");
        try {
            start(commandFile, instrumentation);
        } catch (IOException failure) {
            fail("cannot record this JVM", failure);
        }
    }

    /** Only the first failure is told. */
    private static synchronized void fail(String what, Throwable failure) {
        if (failure != null && intact != null) {
            intact.delete();
            intact = null;
            System.err.println("rolecall " + what + ": " + failure);
        }
    }

    private static void start(String commandFile, Instrumentation instrumentation) throws IOException {
        Set<Module> agent = Set.of(Agent.class.getModule());
        Map<String, Set<Module>> exports = Map.of("jdk.internal.misc", agent, "jdk.internal.access", agent);
        instrumentation.redefineModule(Object.class.getModule(), Set.of(), exports, Map.of(), Set.of(), Map.of());

        ProcessBuilder builder;
        try (InputStream in = new FileInputStream(commandFile)) {
            builder = new ProcessBuilder(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n"));
        }
        Process rewriter = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Channel channel = new Channel(rewriter.getInputStream(), rewriter.getOutputStream());
        for (String property : new String[] {"java.home", "java.class.path", "jdk.module.path"}) {
            channel.writeText(System.getProperty(property, ""));
        }
        channel.out.flush();

        String trace = channel.readText();
        for (int count = channel.in.readInt(); count > 0; count--) {
            byte[] bytes = channel.readBytes();
            Unsafe.getUnsafe().defineClass(null, bytes, 0, bytes.length, null, null);
        }
        for (int count = channel.in.readInt(); count > 0; count--) {
            RolecallUnit.register(channel.readText(), null, channel.in);
        }
        instrumentation.addTransformer(new Agent(channel));
        record(new FileOutputStream(trace, true));
    }

    private static void record(FileOutputStream trace) throws IOException {
        RolecallRecorder recorder = new RolecallRecorder(trace);
        RolecallTrack track = RolecallTrack.mute();
        SharedSecrets.getJavaLangAccess().registerShutdownHook(LAST_HOOK, false, new Runnable() {
            @Override
            public void run() {
                recorder.finish();
                fail("cannot write the trace", recorder.failure());
            }
        });
        Thread flusher = new Thread(Thread.currentThread().getThreadGroup().getParent(), "rolecall") {
            @Override
            public void run() {
                RolecallTrack.mute();
                while (recorder.flush()) {
                    Unsafe.getUnsafe().park(false, FLUSH_MILLISECONDS * 1_000_000L);
                    Thread.interrupted();
                }
                fail("cannot write the trace", recorder.failure());
            }
        };
        flusher.setDaemon(true);
        flusher.start();
        track.unmute();
    }

    @Override
    public byte[] transform(
            Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (module == Object.class.getModule() || loader == null && !module.isNamed()) {
            return null;
        }
        RolecallRecorder.reserveStack();
        RolecallTrack track = RolecallTrack.mute();
        try {
            CodeSource source = domain == null ? null : domain.getCodeSource();
            String origin = source == null || source.getLocation() == null ? "" : source.getLocation().toString();
            return exchange(loader, origin, bytes);
        } finally {
            track.unmute();
        }
    }

    private synchronized byte[] exchange(ClassLoader loader, String origin, byte[] bytes) {
        if (isBroken) {
            return null;
        }
        try {
            isBroken = true;
            channel.writeText(origin);
            channel.writeBytes(bytes);
            channel.out.flush();
            byte[] rewritten = channel.readBytes();
            if (rewritten.length > 0 && channel.in.readInt() != 0) {
                RolecallUnit.register(channel.readText(), loader, channel.in);
            }
            isBroken = false;
            return rewritten.length > 0 ? rewritten : null;
        } catch (IOException | VirtualMachineError failure) {
            fail("records no class that is loaded from now on", failure);
            return null;
        }
    }
}
