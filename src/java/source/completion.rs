//! Whether a statement can complete normally (JLS 14.22).

use super::bodies::{Completion, Stmt};
use super::outline::StmtId;

impl Stmt {
    /// From the answers for its parts, if no `break` leaves it.
    pub fn completion(&self, mut part: impl FnMut(StmtId) -> Completion) -> Completion {
        use Completion::{Never, Possible, UnlessEndless};
        let mut of = |statement: Option<&StmtId>| statement.map_or(Possible, |&statement| part(statement));
        match self {
            Self::Break(_) | Self::Continue(_) | Self::Yield(_) | Self::Return(_) | Self::Throw(_) => Never,
            Self::Block(statements) => of(statements.last()),
            Self::If { then, otherwise, .. } => of(Some(then)).max(of(otherwise.as_ref())),
            Self::Loop(repeated) if repeated.condition.is_some() && repeated.reaches_test => UnlessEndless,
            Self::Loop(_) => Never,
            Self::Labelled { body, .. } | Self::Synchronized { body, .. } => of(Some(body)),
            Self::Try(attempt) => {
                let ways = attempt.catches.iter().map(|catch| &catch.1).chain([&attempt.body]);
                ways.map(|way| of(Some(way))).fold(Never, Ord::max).min(of(attempt.finally.as_ref()))
            }
            Self::Switch(switch) if switch.is_exhaustive() => {
                let ways = switch.cases.iter().filter(|case| case.is_rule).chain(switch.cases.last());
                ways.map(|case| of(case.body.last())).fold(Never, Ord::max)
            }
            _ => Possible,
        }
    }
}
