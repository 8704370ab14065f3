import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.util.jar.JarFile;

/** Prints each class of a jar with each class that ArchUnit says it depends on. */
public final class Dependencies {
    private Dependencies() {}

    public static void main(String[] args) throws IOException {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        StringBuilder out = new StringBuilder();
        for (JavaClass origin : new ClassFileImporter().importJar(new JarFile(args[0]))) {
            for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
                JavaClass target = dependency.getTargetClass().getBaseComponentType();
                if (!target.isPrimitive()) {
                    out.append(origin.getName()).append(' ').append(target.getName()).append('\n');
                }
            }
        }
        System.out.print(out);
    }
}
