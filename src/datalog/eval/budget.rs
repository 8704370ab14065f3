//! Stops a run that is turning out slow while little of it is lost.

use super::guard::Halt;
use super::machine::{Budget, Machine, Share};
use crate::datalog::store::words::seek;

/// A trial is stopped if it looks to take so many times its ticks.
const SLOW: f64 = if cfg!(test) { 1.0 } else { 16.0 };

impl Machine<'_, '_> {
    pub(super) fn overrun(&mut self) -> Option<Halt> {
        match self.budget {
            Budget::Fixed(ticks) | Budget::Ahead(ticks) if self.ticks > ticks => Some(Halt::Overrun(self.ticks as f64)),
            Budget::Trial(ticks) if self.ticks > ticks => {
                let progress = self.progress();
                self.budget = if progress < 0.25 { Budget::Trial(2 * ticks) } else { Budget::Unlimited };
                (progress * SLOW < 1.0).then(|| Halt::Overrun(self.ticks as f64 / progress))
            }
            _ => None,
        }
    }

    /// From 0 to 1, by where each loop is among its values.
    fn progress(&self) -> f64 {
        let (mut done, mut weight) = (self.task.index as f64, 1.0);
        for bind in self.plan.binds() {
            let (words, value) = (self.slots[self.driver(bind)].node.words, self.registers[bind.variable]);
            let (earlier, later) = words.split_at(seek(words, value >> 5));
            let [mut passed, left] =
                [earlier, later].map(|words| words.iter().map(|word| f64::from(word.bits.count_ones())).sum::<f64>());
            let mut all = (passed + left).max(1.0);
            if let Some(word) = later.first().filter(|word| word.block == value >> 5) {
                passed += f64::from((word.bits & ((1 << (value & 31)) - 1)).count_ones());
            }
            if bind.is_outermost && self.share.of > 1 {
                all = (all / (self.share.of / Share::BY_BITS) as f64).max(1.0);
                passed %= all;
            }
            done += weight * passed / all;
            weight /= all;
        }
        (done + weight / 2.0) / self.task.of as f64
    }
}
