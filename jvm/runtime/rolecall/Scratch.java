package rolecall;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The one folder in which tests may write. */
final class Scratch {
    private static final int BYTES_COMPARED = 1 << 24;

    final File folder = new File("").getAbsoluteFile();

    private static File[] entries(File folder) {
        File[] files = Files.isSymbolicLink(folder.toPath()) ? null : folder.listFiles();
        return files == null ? new File[0] : files;
    }

    /** A link is removed, and never followed. */
    void empty() {
        RolecallGuard.trust(Thread.currentThread());
        empty(folder);
        RolecallGuard.trust(null);
    }

    private static void empty(File folder) {
        for (File file : entries(folder)) {
            empty(file);
            file.delete();
        }
    }

    /** A line for each file, with its content. */
    String describe() {
        List<String> lines = new ArrayList<>();
        describe(folder, "", lines);
        Collections.sort(lines);
        return String.join("", lines);
    }

    private static void describe(File folder, String path, List<String> lines) {
        for (File file : entries(folder)) {
            // The number in the name of a temporary file is drawn by chance.
            String name = path + file.getName().replaceAll("[0-9]{9,}", "N");
            if (!file.isFile()) {
                lines.add(name + "/\n");
                describe(file, name + "/", lines);
                continue;
            }
            try (InputStream in = Files.newInputStream(file.toPath())) {
                String content = new String(in.readNBytes(BYTES_COMPARED), StandardCharsets.ISO_8859_1);
                lines.add(name + ": " + Describer.describe(content).replace("\\", "\\\\").replace("\n", "\\n") + "\n");
            } catch (IOException unreadable) {
                lines.add(name + "\n");
            }
        }
    }
}
