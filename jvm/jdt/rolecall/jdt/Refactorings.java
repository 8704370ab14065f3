package rolecall.jdt;

import org.eclipse.core.resources.IResource;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.jdt.core.Flags;
import org.eclipse.jdt.core.IField;
import org.eclipse.jdt.core.IJavaElement;
import org.eclipse.jdt.core.IMember;
import org.eclipse.jdt.core.IMethod;
import org.eclipse.jdt.core.IType;
import org.eclipse.jdt.internal.corext.codemanipulation.CodeGenerationSettings;
import org.eclipse.jdt.internal.corext.refactoring.rename.JavaRenameProcessor;
import org.eclipse.jdt.internal.corext.refactoring.rename.MethodChecks;
import org.eclipse.jdt.internal.corext.refactoring.rename.RenameFieldProcessor;
import org.eclipse.jdt.internal.corext.refactoring.rename.RenameNonVirtualMethodProcessor;
import org.eclipse.jdt.internal.corext.refactoring.rename.RenameTypeProcessor;
import org.eclipse.jdt.internal.corext.refactoring.rename.RenameVirtualMethodProcessor;
import org.eclipse.jdt.internal.corext.refactoring.reorg.JavaMoveProcessor;
import org.eclipse.jdt.internal.corext.refactoring.reorg.NullReorgQueries;
import org.eclipse.jdt.internal.corext.refactoring.reorg.ReorgDestinationFactory;
import org.eclipse.jdt.internal.corext.refactoring.reorg.ReorgPolicyFactory;
import org.eclipse.jdt.internal.corext.refactoring.sef.SelfEncapsulateFieldRefactoring;
import org.eclipse.jdt.internal.corext.refactoring.structure.PullUpRefactoringProcessor;
import org.eclipse.jdt.internal.corext.refactoring.structure.PushDownRefactoringProcessor;
import org.eclipse.ltk.core.refactoring.Refactoring;
import org.eclipse.ltk.core.refactoring.RefactoringStatus;
import org.eclipse.ltk.core.refactoring.participants.MoveRefactoring;
import org.eclipse.ltk.core.refactoring.participants.ProcessorBasedRefactoring;
import org.eclipse.ltk.core.refactoring.participants.RefactoringProcessor;
import org.eclipse.ltk.core.refactoring.participants.RenameRefactoring;

/** JDT's refactorings, driven in the order of its wizards: the element, the first checks, then the user's input. */
final class Refactorings {
    private Refactorings() {}

    static Refactoring create(String name, ScratchProject project, String elementName) throws CoreException {
        IMember element = project.find(elementName);
        return switch (name) {
            case "rename-class" -> new RenameRefactoring(new RenameTypeProcessor((IType) element));
            case "rename-field" -> new RenameRefactoring(new RenameFieldProcessor((IField) element));
            case "rename-method" -> new RenameRefactoring(MethodChecks.isVirtual((IMethod) element)
                    ? new RenameVirtualMethodProcessor((IMethod) element)
                    : new RenameNonVirtualMethodProcessor((IMethod) element));
            case "move-class" -> new MoveRefactoring(new JavaMoveProcessor(ReorgPolicyFactory.createMovePolicy(
                    new IResource[0], new IJavaElement[] {element.getCompilationUnit()})));
            case "pull-up-method", "pull-up-field" -> {
                PullUpRefactoringProcessor processor =
                        new PullUpRefactoringProcessor(new IMember[] {element}, new CodeGenerationSettings());
                processor.setDeletedMethods(element instanceof IMethod method ? new IMethod[] {method} : new IMethod[0]);
                yield new ProcessorBasedRefactoring(processor);
            }
            case "push-down-method", "push-down-field" ->
                new ProcessorBasedRefactoring(new PushDownRefactoringProcessor(new IMember[] {element}));
            case "encapsulate-field" -> new SelfEncapsulateFieldRefactoring((IField) element);
            default -> throw new IllegalArgumentException("no refactoring is named " + name);
        };
    }

    static RefactoringStatus configure(Refactoring refactoring, ScratchProject project, String argument)
            throws CoreException {
        if (refactoring instanceof SelfEncapsulateFieldRefactoring encapsulation) {
            encapsulation.setGetterName(argument);
            encapsulation.setVisibility(Flags.AccPublic);
            return encapsulation.checkMethodNames();
        }
        RefactoringProcessor processor = ((ProcessorBasedRefactoring) refactoring).getProcessor();
        if (processor instanceof JavaRenameProcessor rename) {
            rename.setNewElementName(argument);
            return rename.checkNewElementName(argument);
        }
        if (processor instanceof JavaMoveProcessor move) {
            move.setReorgQueries(new NullReorgQueries());
            move.setUpdateReferences(true);
            return move.setDestination(ReorgDestinationFactory.createDestination(project.packageNamed(argument)));
        }
        if (processor instanceof PullUpRefactoringProcessor pullUp) {
            pullUp.setDestinationType((IType) project.find(argument));
        }
        return new RefactoringStatus();
    }
}
