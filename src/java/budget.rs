//! A bound on following values. With n places that may each have any of n values, rows grow as the square of the code.

const ROW_LIMIT: usize = 4_000_000;
/// A step of a search costs no memory, and far less time than a row.
const STEPS_FOR_A_ROW: usize = 32;

/// For one file, or one compiled method.
#[derive(Default)]
pub struct ValueBudget {
    steps: usize,
}

impl ValueBudget {
    /// False from the moment that it is used up.
    pub fn spend(&mut self, rows: usize, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(rows.saturating_mul(STEPS_FOR_A_ROW)).saturating_add(steps);
        !self.is_used_up()
    }

    pub fn is_used_up(&self) -> bool {
        self.steps > ROW_LIMIT * STEPS_FOR_A_ROW
    }

    /// For the `FileProblem` that must follow.
    pub fn message(place: &str) -> String {
        let millions = ROW_LIMIT / 1_000_000;
        format!("some values in {place} were not followed, as they are over the limit of {millions} million rows")
    }
}
