package rolecall.jdt;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.eclipse.core.resources.IContainer;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.resources.IFolder;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.resources.IProjectDescription;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.resources.IWorkspaceRunnable;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.jdt.core.IClasspathEntry;
import org.eclipse.jdt.core.IJavaProject;
import org.eclipse.jdt.core.IMember;
import org.eclipse.jdt.core.IMethod;
import org.eclipse.jdt.core.IPackageFragment;
import org.eclipse.jdt.core.IType;
import org.eclipse.jdt.core.JavaCore;
import org.eclipse.jdt.core.Signature;

/** The project that holds the current case. Files go through the workspace, so JDT never sees stale ones. */
record ScratchProject(IJavaProject java, IFolder sources) {
    static ScratchProject open() throws CoreException, IOException {
        IProject project = ResourcesPlugin.getWorkspace().getRoot().getProject("case");
        ScratchProject scratch = new ScratchProject(JavaCore.create(project), project.getFolder("src"));
        if (!project.exists()) {
            project.create(null);
            project.open(null);
            IProjectDescription description = project.getDescription();
            description.setNatureIds(new String[] {JavaCore.NATURE_ID});
            project.setDescription(description, IResource.AVOID_NATURE_CONFIG, null);
            scratch.sources.create(true, true, null);
            IClasspathEntry[] classpath = {
                JavaCore.newSourceEntry(scratch.sources.getFullPath()),
                JavaCore.newLibraryEntry(javaLang(project).getFullPath(), null, null)
            };
            Map<String, String> options = new TreeMap<>();
            JavaCore.setComplianceOptions(JavaCore.VERSION_1_8, options);
            scratch.java.setOptions(options);
            scratch.java.setRawClasspath(classpath, project.getFolder("bin").getFullPath(), null);
        }
        return scratch;
    }

    /** A jar of {@code java.lang}. Generated programs need no more, and JDT would index and search a whole JDK. */
    private static IFile javaLang(IProject project) throws CoreException, IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Path folder = Path.of(URI.create("jrt:/java.base/java/lang"));
        try (ZipOutputStream jar = new ZipOutputStream(bytes);
                DirectoryStream<Path> classes = Files.newDirectoryStream(folder, "*.class")) {
            for (Path file : classes) {
                jar.putNextEntry(new ZipEntry("java/lang/" + file.getFileName()));
                Files.copy(file, jar);
            }
        }
        IFile file = project.getFile("lang.jar");
        file.create(new ByteArrayInputStream(bytes.toByteArray()), true, null);
        return file;
    }

    void replaceFiles(Map<?, ?> files) throws CoreException {
        for (IResource old : sources.members()) {
            old.delete(true, null);
        }
        IWorkspaceRunnable create = monitor -> {
            for (Map.Entry<?, ?> entry : files.entrySet()) {
                IFile file = sources.getFile((String) entry.getKey());
                createFolder(file.getParent());
                byte[] bytes = ((String) entry.getValue()).getBytes(StandardCharsets.UTF_8);
                file.create(new ByteArrayInputStream(bytes), true, null);
            }
        };
        ResourcesPlugin.getWorkspace().run(create, null);
    }

    private static void createFolder(IContainer folder) throws CoreException {
        if (!folder.exists()) {
            createFolder(folder.getParent());
            ((IFolder) folder).create(true, true, null);
        }
    }

    Map<String, String> files() throws CoreException {
        Map<String, String> files = new TreeMap<>();
        sources.accept(resource -> {
            if (resource instanceof IFile file) {
                files.put(file.getFullPath().makeRelativeTo(sources.getFullPath()).toString(), file.readString());
            }
            return true;
        });
        return files;
    }

    IPackageFragment packageNamed(String name) throws CoreException {
        return java.getPackageFragmentRoot(sources).createPackageFragment(name, true, null);
    }

    /** A class, field or method by its name in the facts: {@code p.A}, {@code p.A#f} or {@code p.A#m(int)}. */
    IMember find(String name) throws CoreException {
        String[] parts = name.split("#");
        IType type = java.findType(parts[0]);
        if (type != null && parts.length == 1) {
            return type;
        }
        if (type != null && type.getField(parts[1]).exists()) {
            return type.getField(parts[1]);
        }
        for (IMethod method : type == null ? new IMethod[0] : type.getMethods()) {
            String parameters =
                    Arrays.stream(method.getParameterTypes()).map(Signature::toString).collect(Collectors.joining(","));
            if (parts[1].equals(method.getElementName() + "(" + parameters + ")")) {
                return method;
            }
        }
        throw new IllegalArgumentException("the program has no " + name);
    }
}
