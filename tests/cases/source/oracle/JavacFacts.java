import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * Prints what javac makes of a folder of sources, a tab-separated row for each fact, under rolecall's names.
 * Usage: java JavacFacts.java SOURCES [JAVAC_OPTION...]
 */
public final class JavacFacts extends TreePathScanner<Void, Void> {
    private static final Set<String> ROWS = new TreeSet<>();

    private final JavacTask task;
    private final Trees trees;
    private final CompilationUnitTree unit;

    private JavacFacts(JavacTask task, CompilationUnitTree unit) {
        this.task = task;
        this.trees = Trees.instance(task);
        this.unit = unit;
    }

    public static void main(String[] args) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var problems = new DiagnosticCollector<JavaFileObject>();
        var options = new ArrayList<>(List.of(args).subList(1, args.length));
        options.add("-proc:none");
        List<Path> paths;
        try (var walk = Files.walk(Path.of(args[0]))) {
            paths = walk.filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java")).toList();
        }
        var task = (JavacTask) compiler.getTask(null, files, problems, options, null, files.getJavaFileObjectsFromPaths(paths));
        var units = task.parse();
        task.analyze();
        var errors = problems.getDiagnostics().stream().filter(it -> it.getKind() == Diagnostic.Kind.ERROR).toList();
        errors.forEach(System.err::println);
        units.forEach(unit -> new JavacFacts(task, unit).scan(unit, null));
        System.out.writeBytes(String.join("\n", ROWS).getBytes(StandardCharsets.UTF_8));
        System.out.flush();
        System.exit(errors.isEmpty() ? 0 : 2);
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
        var type = (TypeElement) element();
        add("Class", name(type));
        for (var supertype : task.getTypes().directSupertypes(type.asType())) {
            if (!name(supertype).equals("java.lang.Object")) {
                add("Inherit", name(type), name(supertype));
            }
        }
        for (var member : type.getEnclosedElements()) {
            if (member instanceof ExecutableElement method) {
                add("Member", name(type), name(method));
                addOverridden(type, method, type.asType());
            } else if (member instanceof VariableElement) {
                add("Member", name(type), name(member.asType()));
            }
        }
        return super.visitClass(tree, unused);
    }

    private void addOverridden(TypeElement type, ExecutableElement method, TypeMirror below) {
        for (var supertype : task.getTypes().directSupertypes(below)) {
            for (var other : ElementFilter.methodsIn(((DeclaredType) supertype).asElement().getEnclosedElements())) {
                if (task.getElements().overrides(method, other, type)) {
                    add("Override", name(method), name(other));
                }
            }
            addOverridden(type, method, supertype);
        }
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        addCall(endLine(call.getMethodSelect()));
        return super.visitMethodInvocation(call, unused);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree reference, Void unused) {
        addCall(endLine(reference));
        addFunction();
        return super.visitMemberReference(reference, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree creation, Void unused) {
        addCall(0);
        return super.visitNewClass(creation, unused);
    }

    /** A record pattern calls the accessors. JDK 17 has no visitor method for it. */
    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree != null && tree.getKind().name().equals("DECONSTRUCTION_PATTERN")) {
            var type = (DeclaredType) trees.getTypeMirror(new TreePath(getCurrentPath(), tree));
            for (var component : ((TypeElement) type.asElement()).getRecordComponents()) {
                add("Call", file(), endLine(tree), name(component.getAccessor()));
            }
        }
        return super.scan(tree, unused);
    }

    @Override
    public Void visitLambdaExpression(LambdaExpressionTree lambda, Void unused) {
        addFunction();
        return super.visitLambdaExpression(lambda, unused);
    }

    @Override
    public Void visitIdentifier(IdentifierTree name, Void unused) {
        addField(name);
        return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree name, Void unused) {
        addField(name);
        return super.visitMemberSelect(name, unused);
    }

    /** The initialiser of a static constant, like an import or an annotation, runs in no method. */
    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        var isStaticConstant = element() instanceof VariableElement variable
                && variable.getConstantValue() != null
                && variable.getModifiers().contains(Modifier.STATIC);
        return isStaticConstant ? null : super.visitVariable(tree, unused);
    }

    @Override
    public Void visitImport(ImportTree tree, Void unused) {
        return null;
    }

    @Override
    public Void visitAnnotation(AnnotationTree tree, Void unused) {
        return null;
    }

    /** A constructor's call may be implied, and so goes without a line. */
    private void addCall(long line) {
        if (!(element() instanceof ExecutableElement method) || name(method).startsWith("java.lang.Enum#<init>")) {
            return;
        }
        if (method.getKind() == ElementKind.METHOD) {
            add("Call", file(), line, isOfArrays(method) ? "java.lang.Object#clone()" : name(method));
        } else if (!isOfArrays(method)) {
            add("Call", file(), 0, name(method));
        }
    }

    private boolean isOfArrays(Element member) {
        return name((TypeElement) member.getEnclosingElement()).equals("Array");
    }

    private void addField(Tree name) {
        var field = element();
        if (field != null && field.getKind().isField() && !isOfArrays(field)
                && !List.of("this", "super", "class").contains(field.getSimpleName().toString())) {
            add("Field", file(), endLine(name), name((TypeElement) field.getEnclosingElement()) + "#" + field.getSimpleName());
        }
    }

    private void addFunction() {
        add("Lambda", file(), name(trees.getTypeMirror(getCurrentPath())));
    }

    private Element element() {
        return trees.getElement(getCurrentPath());
    }

    private long endLine(Tree tree) {
        return unit.getLineMap().getLineNumber(Math.max(0, trees.getSourcePositions().getEndPosition(unit, tree) - 1));
    }

    private Path file() {
        return Path.of(unit.getSourceFile().toUri()).getFileName();
    }

    private static void add(Object... cells) {
        ROWS.add(List.of(cells).stream().map(String::valueOf).collect(Collectors.joining("\t")));
    }

    private String name(TypeElement type) {
        return task.getElements().getBinaryName(type).toString();
    }

    private String name(ExecutableElement method) {
        var parameters = method.getParameters().stream().map(it -> name(it.asType())).collect(Collectors.joining(","));
        return name((TypeElement) method.getEnclosingElement()) + "#" + method.getSimpleName() + "(" + parameters + ")";
    }

    private String name(TypeMirror type) {
        var erased = task.getTypes().erasure(type);
        if (erased.getKind() == TypeKind.ARRAY) {
            return name(((ArrayType) erased).getComponentType()) + "[]";
        }
        if (erased.getKind() == TypeKind.DECLARED) {
            return name((TypeElement) ((DeclaredType) erased).asElement());
        }
        return erased.getKind().name().toLowerCase(java.util.Locale.ROOT);
    }
}
