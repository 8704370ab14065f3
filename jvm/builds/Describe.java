package rolecall;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionResult;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;

/**
 * A Maven extension that fetches each project's libraries and describes the project, as a line of JSON.
 * A plug-in could not do that in a reactor whose modules were never built.
 */
@Named("rolecall")
public class Describe extends AbstractMavenLifecycleParticipant {
    private final ProjectDependenciesResolver resolver;
    private final Map<String, MavenProject> reactor = new HashMap<>();

    @Inject
    public Describe(ProjectDependenciesResolver resolver) {
        this.resolver = resolver;
    }

    @Override
    public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
        for (MavenProject project : session.getAllProjects()) {
            reactor.put(project.getGroupId() + ":" + project.getArtifactId() + ":" + project.getVersion(), project);
        }
        List<String> lines = new ArrayList<>();
        for (MavenProject project : session.getAllProjects()) {
            lines.add(describe(project, session));
        }
        try {
            String answer = session.getUserProperties().getProperty("rolecall.answer");
            Files.write(Paths.get(answer), lines, StandardCharsets.UTF_8);
        } catch (IOException cause) {
            throw new MavenExecutionException("cannot write the answer", cause);
        }
        // Only this keeps Maven from going on to run plug-ins.
        throw new MavenExecutionException("rolecall has its answer, and builds nothing", (Throwable) null);
    }

    private MavenProject sibling(Artifact artifact) {
        return artifact == null
                ? null
                : reactor.get(artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getBaseVersion());
    }

    private String describe(MavenProject project, MavenSession session) {
        DependencyResolutionRequest request =
                new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
        request.setResolutionFilter((node, parents) -> sibling(node.getArtifact()) == null);
        DependencyResolutionResult result;
        try {
            result = resolver.resolve(request);
        } catch (DependencyResolutionException failure) {
            result = failure.getResult();
        }
        List<File> poms = new ArrayList<>();
        for (MavenProject own = project; own != null && own.getFile() != null; own = own.getParent()) {
            poms.add(own.getFile());
        }
        return "{\"tool\":\"maven\",\"folder\":" + quoted(project.getBasedir())
                + ",\"output\":" + quoted(project.getBuild().getDirectory())
                + ",\"encoding\":null,\"source_sets\":["
                + sourceSet("main", project.getCompileSourceRoots()) + ","
                + sourceSet("test", project.getTestCompileSourceRoots())
                + "],\"class_path\":" + list(classPath(result.getDependencyGraph()))
                + ",\"build_files\":" + list(poms)
                + ",\"missing\":[" + String.join(",", missing(project, result)) + "]}";
    }

    /** In Maven's own order. A sibling stands there with the folder of its classes, built or not. */
    private List<Object> classPath(DependencyNode graph) {
        List<Object> entries = new ArrayList<>();
        Deque<DependencyNode> pending = new ArrayDeque<>();
        if (graph != null) {
            pending.addAll(graph.getChildren());
        }
        while (!pending.isEmpty()) {
            DependencyNode node = pending.pop();
            Artifact artifact = node.getArtifact();
            MavenProject sibling = sibling(artifact);
            if (sibling != null) {
                boolean isTests = artifact.getClassifier().equals("tests");
                entries.add(isTests ? sibling.getBuild().getTestOutputDirectory() : sibling.getBuild().getOutputDirectory());
            } else if (artifact.getFile() != null && artifact.getExtension().equals("jar")) {
                entries.add(artifact.getFile());
            }
            for (int child = node.getChildren().size() - 1; child >= 0; child--) {
                pending.push(node.getChildren().get(child));
            }
        }
        return entries;
    }

    private static List<String> missing(MavenProject project, DependencyResolutionResult result) {
        List<String> missing = new ArrayList<>();
        for (Exception cause : result.getCollectionErrors()) {
            missing.add(failure("the libraries of " + project.getArtifactId(), cause));
        }
        for (Dependency dependency : result.getUnresolvedDependencies()) {
            Artifact artifact = dependency.getArtifact();
            String name = artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getBaseVersion();
            result.getResolutionErrors(dependency).stream().limit(1).forEach(cause -> missing.add(failure(name, cause)));
        }
        return missing;
    }

    private static String failure(String library, Exception cause) {
        return "{\"library\":" + quoted(library) + ",\"cause\":" + quoted(cause.getMessage()) + "}";
    }

    private static String sourceSet(String name, List<String> folders) {
        return "{\"name\":" + quoted(name) + ",\"folders\":" + list(folders) + "}";
    }

    private static String list(Collection<?> items) {
        return items.stream().map(Describe::quoted).collect(Collectors.joining(",", "[", "]"));
    }

    private static String quoted(Object value) {
        StringBuilder text = new StringBuilder("\"");
        for (char letter : String.valueOf(value).toCharArray()) {
            text.append(letter < ' ' || letter == '"' || letter == '\\' ? String.format("\\u%04x", (int) letter) : letter);
        }
        return text.append('"').toString();
    }
}
