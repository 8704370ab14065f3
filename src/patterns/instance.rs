//! One design decision found in the code: who plays which role, and how sure that is.

use std::sync::Arc;

use super::{Confidence, Points, Scale};
use crate::facts::names::class_of;
use crate::named::named;
use crate::symbol::Symbol;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    /// In kebab case, such as `factory-method`.
    pub pattern: String,
    /// The pattern and the anchors' full names, joined by `:`.
    pub id: String,
    /// Every role that the pattern declares, in that order. An optional one may have no player.
    pub roles: Vec<Role>,
    pub variants: Vec<String>,
    pub scale: Scale,
    /// The weight of the structure alone.
    pub base: Points,
    pub reasons: Vec<Reason>,
    pub evidence: Stage,
    pub dynamic: Dynamic,
}

impl Instance {
    pub fn sum(&self) -> Points {
        Points(self.base.0 + self.reasons.iter().map(|reason| reason.weight).sum::<i32>())
    }

    pub fn confidence(&self) -> Confidence {
        self.scale.confidence(self.sum())
    }

    /// Whether it is shown only with `--all`.
    pub fn is_weak(&self) -> bool {
        self.confidence() < Confidence::SHOWN
    }

    pub fn anchors(&self) -> impl Iterator<Item = &Player> {
        self.roles.iter().filter(|role| role.is_anchor).flat_map(|role| role.players.iter())
    }

    /// Sorted by name; none if the pattern has no such role.
    pub fn players(&self, role: &str) -> &[Player] {
        self.roles.iter().find(|known| known.name == role).map_or(&[], |role| &role.players)
    }

    /// Whether it would not be there without the tests: they fill a role that must be filled, or all that no library does.
    pub fn is_test_code(&self) -> bool {
        let is_left_to_tests =
            |role: &Role| !role.is_optional && !role.players.is_empty() && role.players.iter().all(Player::is_test);
        let players = || self.cast().map(|(_, player)| player).filter(|player| player.place.is_some());
        self.roles.iter().any(is_left_to_tests) || players().next().is_some() && players().all(Player::is_test)
    }

    pub fn drop_test_players(&mut self) {
        for role in &mut self.roles {
            role.players = role.players.iter().copied().filter(|player| !player.is_test()).collect();
        }
    }

    /// Each role with each of its players.
    pub fn cast(&self) -> impl Iterator<Item = (&Role, &Player)> {
        self.roles.iter().flat_map(|role| role.players.iter().map(move |player| (role, player)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Role {
    /// In snake case, such as `concrete_creator`.
    pub name: String,
    /// An anchor has one player, and the anchors together identify the instance.
    pub is_anchor: bool,
    pub is_optional: bool,
    pub players: Arc<[Player]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub element: Symbol,
    /// None for what a library declares.
    pub place: Option<Place>,
}

impl Player {
    pub fn kind(&self) -> PlayerKind {
        match self.element.as_str().split_once('#') {
            None => PlayerKind::Class,
            Some((_, member)) if member.contains('(') => PlayerKind::Method,
            Some(_) => PlayerKind::Field,
        }
    }

    pub fn is_test(&self) -> bool {
        self.place.is_some_and(|place| place.is_test)
    }

    /// The player itself if it is a class, else the class that declares it.
    pub fn class(&self) -> &'static str {
        class_of(self.element.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerKind {
    Class,
    Method,
    Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: Symbol,
    /// 0 where a class file does not say.
    pub line: u32,
    /// Whether the file is in a test source set.
    pub is_test: bool,
}

/// A piece of named evidence that holds for an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub name: String,
    /// In hundredths; negative if it speaks against the instance.
    pub weight: i32,
    pub sentence: String,
}

named! {
    /// The strongest stage that an instance has passed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Stage {
        #[default]
        Structure = "structure",
        Model = "model",
        Trace = "trace",
    }
}

named! {
    /// What running the code said of an instance.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub enum Dynamic {
        Confirmed = "confirmed",
        Refuted = "refuted",
        NotExercised = "not-exercised",
        #[default]
        NotRun = "not-run",
    }
}
