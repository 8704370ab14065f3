//! Patterns of one shape compete for the same code: a candidate loses weight where a rival explains its player.

use rustc_hash::FxHashMap;

use super::{Instance, Pattern, Reason};
use crate::diagnostic::Span;
use crate::facts::names::short_name;
use crate::symbol::Symbol;

/// A `.rival` directive.
#[derive(Clone, Debug)]
pub struct Rival {
    /// In hundredths.
    pub weight: i32,
    pub own_role: String,
    /// The other pattern's id, and the role in it.
    pub pattern: String,
    pub role: String,
    pub span: Span,
}

impl Rival {
    /// As the directive writes it.
    pub fn name(&self) -> String {
        format!("{}.{}", self.pattern.replace('-', "_"), self.role)
    }
}

/// Gives the `instances` of `pattern` a reason for each rivalry that they lose to candidates of `other`.
/// A rival counts if its own evidence shows it. Where each pattern names the other, only the weaker candidate yields.
/// `own` and `others` are as their evidence left them, and `instances` is a copy of `own`.
pub fn yield_to_rivals(
    instances: &mut [Instance],
    (pattern, own): (&Pattern, &[Instance]),
    (other, others): (&Pattern, &[Instance]),
) {
    let is_mutual = other.rivals.iter().any(|rival| rival.pattern == pattern.id);
    let (title, _) = other.title_and_intent();
    for rival in pattern.rivals.iter().filter(|rival| rival.pattern == other.id) {
        let mut strongest: FxHashMap<Symbol, &Instance> = FxHashMap::default();
        for candidate in others.iter().filter(|candidate| !candidate.is_weak()) {
            for player in candidate.players(&rival.role) {
                let best = strongest.entry(player.element).or_insert(candidate);
                if candidate.confidence() > best.confidence() {
                    *best = candidate;
                }
            }
        }
        for (instance, alone) in instances.iter_mut().zip(own) {
            let wins =
                |it: &&Instance| !is_mutual || (it.confidence(), &it.pattern) > (alone.confidence(), &alone.pattern);
            let mut players = alone.players(&rival.own_role).iter();
            if let Some(player) = players.find(|player| strongest.get(&player.element).is_some_and(wins)) {
                let (name, role) = (short_name(player.element.as_str()), rival.role.replace('_', " "));
                let sentence = format!("{title} explains {name} too, as its {role}");
                instance.reasons.push(Reason { name: rival.name(), weight: rival.weight, sentence });
            }
        }
    }
}
