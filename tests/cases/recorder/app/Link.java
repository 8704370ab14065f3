package app;

import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Links, and so verifies, every class of the JDK in the given packages. Prints how many there were. */
public class Link {
    public static void main(String[] packages) throws Exception {
        int linked = 0;
        for (Path file : Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules")).toList()) {
            if (file.toString().endsWith(".class")) {
                String name = file.subpath(2, file.getNameCount()).toString().replace('/', '.').replaceAll("\\.class$", "");
                if (Arrays.stream(packages).anyMatch(prefix -> name.startsWith(prefix + "."))) {
                    Class.forName(name, false, Link.class.getClassLoader()).getDeclaredMethods();
                    linked++;
                }
            }
        }
        System.out.println(linked);
    }
}
