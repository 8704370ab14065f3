package rolecall;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles texts; src/testgen/compile.rs is the other end. */
final class Compiler {
    private static final List<String> OPTIONS = List.of(
            "-g", "-nowarn", "-implicit:none", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW");

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    /** Kept, as it remembers the JDK's classes. */
    private final StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, null);

    private static final class Text extends SimpleJavaFileObject {
        final int number;
        private final String name;
        private final String content;

        Text(int number, String path, String content) {
            // A processor such as Lombok finds its settings from where the file is.
            super(new File(path).toURI(), Kind.SOURCE);
            this.number = number;
            this.name = new File(path).getName();
            this.content = content;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return content;
        }
    }

    private static List<File> readPath(Channel channel) throws IOException {
        List<File> path = new ArrayList<>();
        for (int count = channel.in.readInt(); count > 0; count--) {
            path.add(new File(channel.readText()));
        }
        return path;
    }

    void compile(Channel channel) throws IOException {
        files.setLocation(StandardLocation.CLASS_OUTPUT, List.of(new File(channel.readText())));
        files.setLocation(StandardLocation.CLASS_PATH, readPath(channel));
        List<File> processorPath = readPath(channel);
        files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, processorPath);
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        List<String> options = new ArrayList<>(OPTIONS);
        if (processorPath.isEmpty()) {
            options.add("-proc:none");
        }
        for (int count = channel.in.readInt(); count > 0; count--) {
            options.add(channel.readText());
        }
        List<Text> texts = new ArrayList<>();
        for (int count = channel.in.readInt(); count > 0; count--) {
            texts.add(new Text(texts.size(), channel.readText(), channel.readText()));
        }
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        StringWriter log = new StringWriter();
        boolean succeeded = javac.getTask(log, files, found, options, null, texts).call();
        var errors = found.getDiagnostics().stream().filter(each -> each.getKind() == Diagnostic.Kind.ERROR).toList();
        if (!succeeded && errors.isEmpty()) {
            // It has crashed, and written only some of the classes.
            throw new IOException(log.toString().strip().lines().limit(6).collect(Collectors.joining("\n")));
        }
        channel.out.writeInt(errors.size());
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            channel.out.writeInt(error.getSource() instanceof Text text ? text.number : -1);
            channel.out.writeInt((int) error.getLineNumber());
            channel.out.writeInt((int) error.getPosition());
            channel.writeText(error.getCode());
            channel.writeText(error.getMessage(Locale.ROOT));
        }
    }
}
