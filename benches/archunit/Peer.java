import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.jar.JarFile;

/**
 * {@code Peer check JAR LAYER...} runs ArchUnit's layer rule and cycle check. {@code Peer graph JAR} lists all the
 * dependencies that it sees, since its cycle check stops after 100 cycles.
 */
public final class Peer {
    private Peer() {}

    public static void main(String[] args) throws IOException {
        JavaClasses classes = new ClassFileImporter().importJar(new JarFile(args[1]));
        StringBuilder out = new StringBuilder();
        if (args[0].equals("graph")) {
            for (JavaClass origin : classes) {
                for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
                    if (classes.contain(dependency.getTargetClass().getBaseComponentType().getName())) {
                        write(out, "uses", dependency);
                    }
                }
            }
        } else {
            checkLayers(out, classes, Arrays.copyOfRange(args, 2, args.length));
            var cycles = SlicesRuleDefinition.slices().matching("(**)").should().beFreeOfCycles().evaluate(classes);
            for (String cycle : cycles.getFailureReport().getDetails()) {
                out.append("cycle\t").append(cycle.split("\\n\\s*1\\.")[0].replaceAll("\\s+", " ")).append('\n');
            }
        }
        System.out.print(out);
    }

    private static void checkLayers(StringBuilder out, JavaClasses classes, String[] layers) {
        var rule = Architectures.layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String layer : layers) {
            rule = rule.layer(layer).definedBy(layer);
        }
        rule = rule.whereLayer(layers[0]).mayNotBeAccessedByAnyLayer();
        for (int index = 1; index < layers.length; index++) {
            rule = rule.whereLayer(layers[index]).mayOnlyBeAccessedByLayers(Arrays.copyOf(layers, index));
        }
        rule.evaluate(classes).handleViolations((Collection<Dependency> found, String message) -> {
            found.forEach(dependency -> write(out, "layer", dependency));
        });
    }

    private static void write(StringBuilder out, String kind, Dependency dependency) {
        String target = dependency.getTargetClass().getBaseComponentType().getName();
        String origin = dependency.getOriginClass().getName();
        out.append(String.join("\t", kind, origin, target, dependency.getDescription())).append('\n');
    }
}
