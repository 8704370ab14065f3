import com.sun.management.OperatingSystemMXBean;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.core.importer.Locations;
import com.tngtech.archunit.example.layers.core.VeryCentralCore;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.EvaluationResult;
import com.tngtech.archunit.lang.extension.ArchUnitExtension;
import com.tngtech.archunit.lang.extension.EvaluatedRule;
import com.tngtech.archunit.library.cycle_detection.Cycle;
import com.tngtech.archunit.library.dependencies.Slice;
import com.tngtech.archunit.library.dependencies.SliceDependency;
import com.tngtech.archunit.library.freeze.ViolationStore;
import com.tngtech.archunit.library.modules.ArchModule;
import com.tngtech.archunit.library.modules.ModuleDependency;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.jar.JarFile;

/**
 * {@code Examples TEST,TEST... PATH...} evaluates the rule of each of ArchUnit's example tests on the classes of the
 * paths, and prints what violates it. It gets the rules by running the tests on a stub, as an extension of ArchUnit.
 */
public final class Examples implements ArchUnitExtension {
    private static ArchRule lastRule;

    public static void main(String[] args) throws Exception {
        Map<String, ArchRule> rules = rulesOf(args[0].split(","));
        List<Location> locations = new ArrayList<>();
        for (String path : List.of(args).subList(1, args.length)) {
            locations.add(path.endsWith(".jar") ? Location.of(new JarFile(path)) : Location.of(Path.of(path)));
        }
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long start = system.getProcessCpuTime();
        JavaClasses classes = new ClassFileImporter().importLocations(locations);
        Map<String, EvaluationResult> results = new TreeMap<>();
        rules.forEach((name, rule) -> results.put(name, rule.evaluate(classes)));
        StringBuilder out = new StringBuilder("cpu\t" + (system.getProcessCpuTime() - start) / 1e9 + "\n");

        // Two rules start from classes of the JDK, which must be imported for them. That is left out of the time.
        locations.addAll(Locations.ofPackage("java.security"));
        JavaClasses withJdk = new ClassFileImporter().importLocations(locations);
        results.replaceAll((name, result) -> name.contains("java_security") ? rules.get(name).evaluate(withJdk) : result);
        results.forEach((name, result) -> {
            out.append("rule\t").append(name).append('\n');
            result.handleViolations((Collection<Object> found, String message) -> write(out, name, found));
        });
        System.out.print(out);
    }

    private static Map<String, ArchRule> rulesOf(String[] tests) throws ReflectiveOperationException {
        Map<String, ArchRule> rules = new TreeMap<>();
        for (String test : tests) {
            Class<?> type = Class.forName(test);
            for (Method method : type.getMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) {
                    lastRule = null;
                    try {
                        method.invoke(type.getConstructor().newInstance());
                    } catch (InvocationTargetException failure) {
                        // Some rules fail on the stub, after they were handed over.
                        if (lastRule == null) {
                            throw failure;
                        }
                    }
                    rules.put(method.getName(), lastRule);
                }
            }
        }
        return rules;
    }

    private static void write(StringBuilder out, String rule, Object found) {
        if (found instanceof Dependency it) {
            line(out, "pair", rule, name(it.getOriginClass()), name(it.getTargetClass()), reason(it.getOriginClass(), it.getDescription()));
        } else if (found instanceof JavaAccess<?> it) {
            line(out, "pair", rule, name(it.getOriginOwner()), name(it.getTargetOwner()), reason(it.getOriginOwner(), it.getDescription()));
        } else if (found instanceof JavaClass it) {
            line(out, "pair", rule, name(it), "", it.getDescription());
        } else if (found instanceof JavaMember it) {
            line(out, "pair", rule, name(it.getOwner()), "", it.getDescription());
        } else if (found instanceof Cycle<?> it) {
            it.getEdges().forEach(edge -> line(out, "edge", rule, name(edge.getOrigin()), name(edge.getTarget()), ""));
        } else if (found instanceof SliceDependency it) {
            write(out, rule, it.convertTo(Dependency.class));
        } else if (found instanceof ModuleDependency<?> it) {
            write(out, rule, it.toClassDependencies());
        } else if (found instanceof Integer it) {
            line(out, "pair", rule, it.toString(), "", "a count");
        } else {
            ((Collection<?>) found).forEach(part -> write(out, rule, part));
        }
    }

    /** Says if the use may be in a bridge method, or in a class for a switch on an enum. */
    private static String reason(JavaClass origin, String description) {
        boolean isMadeUp = origin.getModifiers().contains(JavaModifier.SYNTHETIC) || origin.getMethods().stream().anyMatch(
                it -> it.getModifiers().contains(JavaModifier.BRIDGE) && description.startsWith(it.getDescription()));
        return (isMadeUp ? "compiler: " : "") + description;
    }

    private static String name(Object named) {
        if (named instanceof JavaClass it) {
            return it.getBaseComponentType().getName();
        }
        return named instanceof Slice it ? it.getDescription() : ((ArchModule<?>) named).getName();
    }

    private static void line(StringBuilder out, String... cells) {
        out.append(String.join("\t", cells)).append('\n');
    }

    @Override
    public String getUniqueIdentifier() {
        return "examples";
    }

    @Override
    public void configure(Properties properties) {}

    @Override
    public void handle(EvaluatedRule evaluated) {
        lastRule = evaluated.getRule();
    }

    /** Takes the place of the importer in the tests. It gives only the one class that some rules demand. */
    public static final class StubImporter {
        public StubImporter withImportOption(Object option) {
            return this;
        }

        public JavaClasses importStub(Object... ignored) {
            return new ClassFileImporter().importClasses(VeryCentralCore.class);
        }
    }

    /** Freezes nothing, so that a frozen rule shows all its violations. */
    public static final class EmptyStore implements ViolationStore {
        @Override
        public void initialize(Properties properties) {}

        @Override
        public boolean contains(ArchRule rule) {
            return true;
        }

        @Override
        public void save(ArchRule rule, List<String> violations) {}

        @Override
        public List<String> getViolations(ArchRule rule) {
            return List.of();
        }
    }
}
