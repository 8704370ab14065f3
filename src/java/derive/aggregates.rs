//! `FieldElement` and `Aggregate`: from declared types, and from use where those say only `Object`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::families::{Families, Family};
use super::groups::{Groups, grouped};
use crate::facts::hierarchy::reachable;
use crate::facts::names::{PRIMITIVES, class_of, member_of};
use crate::facts::rows::{
    AddsElement, Aggregate, CallSite, Cast, Class, ElementOf, FieldElement, FieldRead, FieldType, FieldWrite, Inherit,
    Literal, Parameter, ParameterValue, ReturnType, Returned, Stored, ThisValue, TypeArgument, ViewOf,
};
use crate::facts::{Facts, Node};
use crate::symbol::{Symbol, sym};

/// A holder is a field, or a class that is itself a container.
type Elements = FxHashMap<Symbol, FxHashSet<Symbol>>;

pub fn derive(facts: &mut Facts, families: &Families) {
    let mut fields: Vec<FieldType> = facts.rows().collect();
    fields.retain(|row| row.class.as_str().ends_with("[]") || families.stores(row.class));
    let classes: Vec<Symbol> =
        facts.rows::<Class>().map(|row| row.class).filter(|&class| families.stores(class)).collect();
    let mut elements = declared(facts, families, &fields, &classes);
    let vague = elements.iter().filter(|(_, known)| known.iter().all(|&element| element == sym!("java.lang.Object")));
    let vague = vague.map(|(&holder, _)| holder).collect();
    for (holder, element) in by_use(facts, families, &vague) {
        elements.entry(holder).or_default().insert(element);
    }

    let supertypes = grouped(facts, |row: Inherit| families.stores(row.class).then_some((row.class, row.super_)));
    for &class in &classes {
        inherited(class, &elements, &supertypes)
            .into_iter()
            .for_each(|element| facts.add(Aggregate { class, element }));
    }
    for FieldType { field, class: field_type } in fields {
        let class = Symbol::intern(class_of(field.as_str()));
        let mut held = elements[&field].clone();
        // The element of a `Bag<T>` is the field's type argument, and not the bound of `T`.
        if held.is_empty() {
            held = inherited(field_type, &elements, &supertypes);
        }
        for element in held {
            facts.add(FieldElement { field, element });
            facts.add(Aggregate { class, element });
        }
    }
}

fn innermost(class: Symbol) -> Symbol {
    if class.as_str().ends_with("[]") { Symbol::intern(class.as_str().trim_end_matches("[]")) } else { class }
}

/// Has an entry for each holder.
fn declared(facts: &Facts, families: &Families, fields: &[FieldType], classes: &[Symbol]) -> Elements {
    let mut elements: Elements = classes.iter().map(|&class| (class, FxHashSet::default())).collect();
    for &FieldType { field, class } in fields {
        elements.insert(field, Some(innermost(class)).filter(|&element| element != class).into_iter().collect());
    }
    for TypeArgument { entity, generic, class, .. } in facts.rows() {
        if let Some(known) = elements.get_mut(&entity)
            && (families.stores(generic) || families.is(generic, &[Family::Wrapper]))
        {
            known.insert(innermost(class));
        }
    }
    elements
}

/// The elements of a container class, or else those of its nearest supertypes that have any.
fn inherited(class: Symbol, elements: &Elements, supertypes: &Groups<Symbol, Symbol>) -> FxHashSet<Symbol> {
    let known = |class| elements.get(&class).into_iter().flatten().copied();
    let above = |class| supertypes.of(class).filter(move |_| known(class).next().is_none());
    reachable([class], above).flat_map(known).collect()
}

/// The classes that are put into the `vague` holders, and that what is taken out of them is cast to.
fn by_use(facts: &Facts, families: &Families, vague: &FxHashSet<Symbol>) -> Vec<(Symbol, Symbol)> {
    if vague.is_empty() {
        return Vec::new();
    }
    let written = grouped(facts, |row: FieldWrite| vague.contains(&row.field).then_some((row.site, row.field)));
    let read = facts.rows::<FieldRead>().filter(|row| vague.contains(&row.field)).map(|row| (row.site, row.field));
    let stored = facts.rows::<Stored>().flat_map(|row| written.of(row.site).map(move |field| (row.value, field)));
    let own = facts.rows::<ThisValue>().filter(|row| vague.contains(&row.class)).map(|row| (row.value, row.class));
    let direct: Groups<Node, Symbol> = read.chain(stored).chain(own).collect();

    let gives_elements = |class: Symbol| {
        families.stores(class) || families.is(class, &[Family::Iterator]) || class == sym!("java.lang.Object[]")
    };
    let mut getters: FxHashSet<Symbol> =
        facts.rows::<ReturnType>().filter(|row| gives_elements(row.class)).map(|row| row.method).collect();
    // What the callers of a generic container cast its elements to says nothing about the container.
    facts.rows::<TypeArgument>().for_each(|row| _ = getters.remove(&row.entity));
    let returned = grouped(facts, |row: Returned| getters.contains(&row.method).then_some((row.value, row.method)));
    let calls = grouped(facts, |row: CallSite| getters.contains(&row.callee).then_some((row.callee, row.site)));
    let results_of = |value| returned.of(value).flat_map(|getter| calls.of(getter));
    let views = grouped(facts, |row: ViewOf| Some((row.container, row.value)));
    let casts = grouped(facts, |row: Cast| Some((row.value, row.class)));
    let taken = grouped(facts, |row: ElementOf| casts.has(row.value).then_some((row.container, row.value)));
    let passed_on = |(value, holder)| views.of(value).chain(results_of(value)).map(move |next| (next, holder));
    let mut found = Vec::new();
    for (container, holder) in reachable(direct.pairs(), passed_on) {
        found.extend(taken.of(container).flat_map(|element| casts.of(element)).map(|class| (holder, class)));
    }

    // What is added to a copy does not reach the holder, so only getters are followed here.
    let by_getter = direct.pairs().flat_map(|(value, holder)| results_of(value).map(move |site| (site, holder)));
    let direct: Groups<Node, Symbol> = direct.pairs().chain(by_getter).collect();
    let additions: Vec<AddsElement> = facts.rows().filter(|row: &AddsElement| direct.has(row.container)).collect();
    let types = static_types(facts, &additions.iter().map(|row| row.value).collect());
    for AddsElement { container, value, .. } in additions {
        found.extend(direct.of(container).flat_map(|holder| types.of(value).map(move |class| (holder, class))));
    }
    found.retain(|&(_, class)| class != sym!("java.lang.Object"));
    found.into_iter().map(|(holder, class)| (holder, innermost(class))).collect()
}

/// The declared types of `values`, and what they are cast to.
fn static_types(facts: &Facts, values: &FxHashSet<Node>) -> Groups<Node, Symbol> {
    let mut types = grouped(facts, |row: Cast| values.contains(&row.value).then_some((row.value, row.class)));
    let mut add = |value: Node, class: Symbol| {
        if values.contains(&value) {
            types.0.entry(value).or_default().push(boxed(class));
        }
    };
    facts.rows::<ThisValue>().for_each(|row| add(row.value, row.class));
    let texts = facts.rows::<Literal>().filter(|row| row.kind == sym!("string"));
    texts.for_each(|row| add(row.value, sym!("java.lang.String")));

    let parameters = grouped(facts, |row: ParameterValue| {
        values.contains(&row.value).then_some(((row.method, row.index), row.value))
    });
    facts
        .rows::<Parameter>()
        .for_each(|row| parameters.of((row.method, row.index)).for_each(|value| add(value, row.class)));
    let reads = grouped(facts, |row: FieldRead| values.contains(&row.site).then_some((row.field, row.site)));
    facts.rows::<FieldType>().for_each(|row| reads.of(row.field).for_each(|value| add(value, row.class)));
    let calls = grouped(facts, |row: CallSite| values.contains(&row.site).then_some((row.callee, row.site)));
    facts.rows::<ReturnType>().for_each(|row| calls.of(row.method).for_each(|value| add(value, row.class)));
    for (callee, sites) in calls.0.iter().filter(|(callee, _)| member_of(callee.as_str()).starts_with("<init>")) {
        sites.iter().for_each(|&site| add(site, Symbol::intern(class_of(callee.as_str()))));
    }
    types
}

fn boxed(class: Symbol) -> Symbol {
    let wrapper = PRIMITIVES.iter().find(|(_, primitive, _)| *primitive == class.as_str());
    wrapper.map_or(class, |(.., wrapper)| Symbol::intern(wrapper))
}
