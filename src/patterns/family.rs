//! Instances that are one design, such as the decorators of one interface.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Instance, Player, PlayerKind};
use crate::facts::hierarchy::Hierarchy;
use crate::order::groups;
use crate::symbol::sym;

/// One instance, or several of one pattern that differ in their first anchor and have `shared` in common.
pub struct Family<'a> {
    pub shared: Vec<&'a Player>,
    pub members: Vec<&'a Instance>,
}

impl<'a> Family<'a> {
    pub fn of_one(instance: &'a Instance) -> Self {
        Self { shared: Vec::new(), members: vec![instance] }
    }

    pub fn is_test_code(&self) -> bool {
        self.members[0].is_test_code()
    }

    /// By pattern; then main code before tests, the largest first, and the surest.
    pub fn sort(families: &mut [Self]) {
        families.sort_by_cached_key(|family| {
            let (first, surest) = (family.members[0], family.members.iter().map(|it| it.confidence()).max());
            (&first.pattern, first.is_test_code(), first.is_weak(), Reverse((family.members.len(), surest)), &first.id)
        });
    }
}

/// The later anchors. With only one, the supertype of it that is the only player of a role.
fn shared_players<'a>(instance: &'a Instance, hierarchy: &Hierarchy) -> Vec<&'a Player> {
    let Ok(anchor) = instance.anchors().exactly_one() else { return instance.anchors().skip(1).collect() };
    let is_above = |player: &&Player| {
        let is_other = player.element != anchor.element && player.element != sym!("java.lang.Object");
        is_other && player.kind() == PlayerKind::Class && hierarchy.is_a(anchor.element, player.element)
    };
    Vec::from_iter(instance.roles.iter().filter_map(|role| role.players.iter().exactly_one().ok()).find(is_above))
}

/// Test code and weak candidates have families of their own.
pub fn families<'a>(instances: &'a [Instance], hierarchy: &Hierarchy) -> Vec<Family<'a>> {
    let by_shared = groups(instances.iter().map(|instance| {
        let shared = shared_players(instance, hierarchy).iter().map(|player| player.element.id()).collect_vec();
        let alone = shared.is_empty().then_some(&instance.id);
        ((&instance.pattern, instance.is_test_code(), instance.is_weak(), shared, alone), instance)
    }));
    let family =
        |(_, members): (_, Vec<&'a Instance>)| Family { shared: shared_players(members[0], hierarchy), members };
    let mut families = by_shared.into_iter().map(family).collect_vec();
    Family::sort(&mut families);
    families
}
