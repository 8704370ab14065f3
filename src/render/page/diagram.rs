//! The class diagram of one instance, labelled by role.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::hierarchy::Hierarchy;
use crate::facts::names::{class_of, member_name, short_name};
use crate::facts::{Facts, rows};
use crate::order::Order;
use crate::patterns::{Instance, PlayerKind};
use crate::render::graph::{Graph, Head, Line, Node, Shape};
use crate::symbol::Symbol;

const CLASSES_OF_A_ROLE: usize = 3;
const MEMBERS_OF_A_CLASS: usize = 4;

type Class = &'static str;

/// How the classes of a program stand to each other.
pub struct Structure {
    hierarchy: Hierarchy,
    /// A field that the first class has of the second, and whether it holds many.
    fields: FxHashMap<(Class, Class), (Symbol, bool)>,
    creates: FxHashSet<(Class, Class)>,
    calls: FxHashSet<(Class, Class)>,
}

impl Structure {
    pub fn of(facts: &Facts) -> Self {
        let owner = |member: Symbol| class_of(member.as_str());

        let single = facts.rows().map(|row: rows::FieldType| (row.field, row.class, false));
        let mut fields: Vec<_> =
            single.chain(facts.rows().map(|row: rows::FieldElement| (row.field, row.element, true))).collect();
        // The last of a pair's fields wins.
        fields.order_by_key(|&(field, _, is_many)| (is_many, std::cmp::Reverse(field.as_str())));
        Self {
            hierarchy: Hierarchy::of(facts),
            fields: fields
                .into_iter()
                .map(|(field, class, is_many)| ((owner(field), class.as_str()), (field, is_many)))
                .collect(),
            creates: facts.rows().map(|row: rows::Create| (owner(row.method), row.class.as_str())).collect(),
            calls: facts.rows().map(|row: rows::Call| (owner(row.caller), owner(row.callee))).collect(),
        }
    }

    pub fn diagram(&self, instance: &Instance) -> Graph {
        let mut classes: Vec<Class> = Vec::new();
        let mut left_out: FxHashMap<Class, usize> = FxHashMap::default();
        for role in &instance.roles {
            let players =
                role.players.iter().filter(|player| player.kind() == PlayerKind::Class).map(|player| player.class());
            let new: Vec<Class> = players.filter(|class| !classes.contains(class)).collect();
            classes.extend(new.iter().take(CLASSES_OF_A_ROLE));
            left_out.extend(
                (new.len() > CLASSES_OF_A_ROLE).then(|| (new[CLASSES_OF_A_ROLE - 1], new.len() - CLASSES_OF_A_ROLE)),
            );
        }
        let mut graph = Graph::new("");
        let nodes: Vec<_> =
            classes.iter().map(|class| graph.node(node(instance, class, left_out.get(class)))).collect();
        let symbols = classes.iter().map(|class| Symbol::intern(class)).collect_vec();
        let extends =
            |lower: usize, upper: usize| lower != upper && self.hierarchy.is_a(symbols[lower], symbols[upper]);
        let is_anchor = |class: Class| instance.anchors().any(|anchor| anchor.class() == class);
        for (from, to) in (0..classes.len()).cartesian_product(0..classes.len()) {
            let pair = (classes[from], classes[to]);
            let mut edge = |label: &str, line| graph.edge(nodes[from], nodes[to], label, line);
            if extends(from, to) && !(0..classes.len()).any(|between| extends(from, between) && extends(between, to)) {
                edge("", Line { head: Head::Hollow, backward: true, ..Line::default() });
            }
            let is_related = from == to || extends(from, to) || extends(to, from);
            let is_central = is_anchor(pair.0) || is_anchor(pair.1);
            let has_role = |field: Symbol| instance.cast().any(|(_, player)| player.element == field);
            let dashed = Line { dashed: true, ..Line::default() };
            match self.fields.get(&pair).filter(|(field, _)| has_role(*field) || is_central && !is_related) {
                Some(&(field, diamond)) => {
                    edge(member_name(field.as_str()), Line { diamond, backward: extends(from, to), ..Line::default() })
                }
                None if !is_related && self.creates.contains(&pair) => edge("creates", dashed),
                None if !is_related && is_central && self.calls.contains(&pair) => edge("calls", dashed),
                None => {}
            }
        }
        graph
    }
}

/// `others` more classes play its role, and are not drawn.
fn node(instance: &Instance, class: Class, others: Option<&usize>) -> Node {
    let own = || instance.cast().filter(|(_, player)| player.class() == class);
    let roles: Vec<_> =
        own().filter(|(_, it)| it.kind() == PlayerKind::Class).map(|(role, _)| role.name.replace('_', " ")).collect();
    let methods = own().filter(|(_, player)| player.kind() == PlayerKind::Method);
    let mut members = methods.map(|(_, it)| format!("{}()", member_name(it.element.as_str()))).unique().collect_vec();
    if members.len() > MEMBERS_OF_A_CLASS {
        members.splice(MEMBERS_OF_A_CLASS - 1.., [format!("and {} more", members.len() + 1 - MEMBERS_OF_A_CLASS)]);
    }
    Node {
        caption: roles.join(", "),
        details: members.join("\n"),
        entity: class.into(),
        shadows: u8::from(others.is_some()),
        filled: instance.anchors().any(|anchor| anchor.class() == class),
        ..Node::new(
            Shape::Box,
            short_name(class) + &others.map_or(String::new(), |others| format!("\nand {others} more")),
        )
    }
}
