//! The part of a survey that every command reports, because it may change the answer.

use super::{Filter, Problem, ProblemKind, Survey};
use crate::diagnostic::Diagnostic;

const PROBLEMS_SHOWN: usize = 5;
const SHARE_WORTH_A_WARNING: f64 = 0.98;
const SEE_DOCTOR: &str = "`rolecall doctor` on the same paths says what is missing";
pub const RUN_RESOLVE: &str = "`rolecall resolve PATH` fetches the libraries; it runs the project's Maven or Gradle";

impl Problem {
    pub fn place(&self) -> String {
        if self.line == 0 { self.file.clone() } else { format!("{}:{}", self.file, self.line) }
    }

    fn sentence(&self) -> String {
        match self.kind {
            ProblemKind::Skipped => format!("skipped {}: {}", self.place(), self.message),
            ProblemKind::Syntax => format!("{}: {}; the rest of the file was read", self.place(), self.message),
        }
    }
}

impl Survey {
    pub fn warnings(&self, has_jdk: bool) -> Vec<Diagnostic> {
        let mut files: Vec<&Problem> = self.problems.iter().collect();
        files.dedup_by_key(|problem| &problem.file);
        let code = |problem: &Problem| if problem.kind == ProblemKind::Syntax { "java-syntax" } else { "file-skipped" };
        let mut warnings: Vec<Diagnostic> = files
            .iter()
            .take(PROBLEMS_SHOWN)
            .map(|problem| Diagnostic::warning(code(problem), problem.sentence()))
            .collect();
        if files.len() > PROBLEMS_SHOWN {
            let message = format!("{} files in all were skipped or have syntax errors", files.len());
            warnings.push(
                Diagnostic::warning("file-problems", message).help("`rolecall doctor` on the same paths lists them"),
            );
        }
        if !has_jdk {
            let message = "found no JDK, so only the most common of its types are known";
            warnings.push(Diagnostic::warning("no-jdk", message).help("give --jdk DIR, or set JAVA_HOME"));
        } else if self.share_resolved() < SHARE_WORTH_A_WARNING {
            let (missed, all) = (self.unresolved_calls, self.unresolved_calls + self.resolved_calls);
            let message = format!("{missed} of {all} calls could not be resolved");
            let warning = Diagnostic::warning("unresolved-calls", message).help(SEE_DOCTOR);
            warnings.push(if self.suggests_resolve() { warning.help(RUN_RESOLVE) } else { warning });
        }
        warnings
    }

    /// The error for when not one file could be analysed.
    pub(in crate::java) fn nothing_read(&self) -> Diagnostic {
        let left_out = self.left_out.iter().filter(|((filter, _), _)| !matches!(filter, Filter::Language(_)));
        let causes = left_out.map(|((filter, glob), files)| {
            format!("{} left out {} of the files, such as {}", filter.with_glob(glob), files.len(), files[0])
        });
        let causes = causes.chain(self.problems.iter().take(PROBLEMS_SHOWN).map(Problem::sentence));
        causes.fold(Diagnostic::error("no-java", "there is no Java to analyse"), Diagnostic::help)
    }
}
