import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;

/** Imports a folder of class files with ArchUnit's default settings, and prints how many there are. */
public final class ArchUnitImport {
    private ArchUnitImport() {}

    public static void main(String[] arguments) {
        System.out.println(new ClassFileImporter().importPath(Path.of(arguments[0])).size());
    }
}
