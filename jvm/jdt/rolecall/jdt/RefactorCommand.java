package rolecall.jdt;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.NullProgressMonitor;
import org.eclipse.jdt.ls.core.internal.IDelegateCommandHandler;
import org.eclipse.ltk.core.refactoring.Change;
import org.eclipse.ltk.core.refactoring.Refactoring;
import org.eclipse.ltk.core.refactoring.RefactoringStatus;
import org.eclipse.ltk.core.refactoring.RefactoringStatusEntry;

/**
 * Applies one refactoring to the files that it is sent, and answers with JDT's own verdict and the new files. The
 * language server's requests would hide that verdict: they return edits that JDT rates as errors.
 */
public final class RefactorCommand implements IDelegateCommandHandler {
    @Override
    public Object executeCommand(String command, List<Object> arguments, IProgressMonitor monitor) throws Exception {
        ScratchProject project = ScratchProject.open();
        project.replaceFiles((Map<?, ?>) arguments.get(3));
        Refactoring refactoring = Refactorings.create((String) arguments.get(0), project, (String) arguments.get(1));
        RefactoringStatus status = refactoring.checkInitialConditions(new NullProgressMonitor());
        if (!status.hasFatalError()) {
            status.merge(Refactorings.configure(refactoring, project, (String) arguments.get(2)));
        }
        if (!status.hasFatalError()) {
            status.merge(refactoring.checkFinalConditions(new NullProgressMonitor()));
        }
        if (!status.hasFatalError()) {
            perform(refactoring.createChange(new NullProgressMonitor()));
        }
        boolean warned = status.getSeverity() >= RefactoringStatus.WARNING;
        return Map.of(
                "stance", status.hasFatalError() ? "refused" : warned ? "warned" : "passed",
                "messages", Arrays.stream(status.getEntries()).map(RefactoringStatusEntry::getMessage).toList(),
                "files", project.files());
    }

    private static void perform(Change change) throws CoreException {
        try {
            change.initializeValidationData(new NullProgressMonitor());
            Change undo = change.perform(new NullProgressMonitor());
            if (undo != null) {
                undo.dispose();
            }
        } finally {
            change.dispose();
        }
    }
}
