//! `FieldElement` and `Aggregate`: from declared types, and from use where those say only `Object`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::{Groups, grouped};
use super::hierarchy::{Family, Hierarchy};
use crate::facts::names::{PRIMITIVES, class_of, member_of};
use crate::facts::rows::{
    AddsElement, Aggregate, CallSite, Cast, Class, ElementOf, FieldElement, FieldRead, FieldType, FieldWrite, Inherit,
    Literal, Parameter, ParameterValue, ReturnType, Returned, Stored, ThisValue, TypeArgument, ViewOf,
};
use crate::facts::{Facts, Node};
use crate::symbol::{Symbol, sym};

/// A holder is a field, or a class that is itself a container.
type Elements = FxHashMap<Symbol, FxHashSet<Symbol>>;

pub fn derive(facts: &mut Facts, hierarchy: &Hierarchy) {
    let mut fields: Vec<FieldType> = facts.rows().collect();
    fields.retain(|row| row.class.as_str().ends_with("[]") || hierarchy.stores(row.class));
    let classes: Vec<Symbol> =
        facts.rows::<Class>().map(|row| row.class).filter(|&class| hierarchy.stores(class)).collect();
    let mut elements = declared(facts, hierarchy, &fields, &classes);
    let vague = elements.iter().filter(|(_, known)| known.iter().all(|&element| element == sym!("java.lang.Object")));
    let vague = vague.map(|(&holder, _)| holder).collect();
    for (holder, element) in by_use(facts, hierarchy, &vague) {
        elements.entry(holder).or_default().insert(element);
    }

    let supertypes = grouped(facts, |row: Inherit| hierarchy.stores(row.class).then_some((row.class, row.super_)));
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
fn declared(facts: &Facts, hierarchy: &Hierarchy, fields: &[FieldType], classes: &[Symbol]) -> Elements {
    let mut elements: Elements = classes.iter().map(|&class| (class, FxHashSet::default())).collect();
    for &FieldType { field, class } in fields {
        elements.insert(field, Some(innermost(class)).filter(|&element| element != class).into_iter().collect());
    }
    for TypeArgument { entity, generic, class, .. } in facts.rows() {
        if let Some(known) = elements.get_mut(&entity)
            && (hierarchy.stores(generic) || hierarchy.is(generic, &[Family::Wrapper]))
        {
            known.insert(innermost(class));
        }
    }
    elements
}

/// The elements of a container class, or else those of its nearest supertypes that have any.
fn inherited(class: Symbol, elements: &Elements, supertypes: &Groups<Symbol, Symbol>) -> FxHashSet<Symbol> {
    let (mut found, mut seen, mut pending) = (FxHashSet::default(), FxHashSet::default(), vec![class]);
    while let Some(class) = pending.pop() {
        match elements.get(&class).filter(|known| !known.is_empty()) {
            Some(known) => found.extend(known),
            None => pending.extend(supertypes.of(class).filter(|&supertype| seen.insert(supertype))),
        }
    }
    found
}

ascent::ascent! {
    struct Use;

    /// The value is the holder's container, or has its elements.
    relation holds(Node, Symbol);
    relation view_of(Node, Node);
    relation returned(Symbol, Node);
    relation result_of(Node, Symbol);
    relation element_of(Node, Node);
    relation cast(Node, Symbol);
    relation cast_element(Symbol, Symbol);

    holds(view, holder) <-- holds(container, holder), view_of(view, container);
    holds(site, holder) <-- holds(value, holder), returned(getter, value), result_of(site, getter);
    cast_element(holder, class) <-- holds(container, holder), element_of(value, container), cast(value, class);
}

/// The classes that are put into the `vague` holders, and that what is taken out of them is cast to.
fn by_use(facts: &Facts, hierarchy: &Hierarchy, vague: &FxHashSet<Symbol>) -> Vec<(Symbol, Symbol)> {
    if vague.is_empty() {
        return Vec::new();
    }
    let written = grouped(facts, |row: FieldWrite| vague.contains(&row.field).then_some((row.site, row.field)));
    let mut direct = grouped(facts, |row: FieldRead| vague.contains(&row.field).then_some((row.site, row.field)));
    let stored = facts.rows::<Stored>().flat_map(|row| written.of(row.site).map(move |field| (row.value, field)));
    let own = facts.rows::<ThisValue>().filter(|row| vague.contains(&row.class)).map(|row| (row.value, row.class));
    stored.chain(own).for_each(|(value, holder)| direct.0.entry(value).or_default().push(holder));

    let gives_elements = |class: Symbol| {
        hierarchy.stores(class) || hierarchy.is(class, &[Family::Iterator]) || class == sym!("java.lang.Object[]")
    };
    let mut getters: FxHashSet<Symbol> =
        facts.rows::<ReturnType>().filter(|row| gives_elements(row.class)).map(|row| row.method).collect();
    // What the callers of a generic container cast its elements to says nothing about the container.
    facts.rows::<TypeArgument>().for_each(|row| _ = getters.remove(&row.entity));
    let casts: Vec<(Node, Symbol)> = facts.rows::<Cast>().map(|row| (row.value, row.class)).collect();
    let cast_values: FxHashSet<Node> = casts.iter().map(|&(value, _)| value).collect();
    let mut rules = Use {
        holds: direct.pairs().collect(),
        view_of: facts.rows::<ViewOf>().map(|row| (row.value, row.container)).collect(),
        returned: facts
            .rows::<Returned>()
            .filter(|row| getters.contains(&row.method))
            .map(|row| (row.method, row.value))
            .collect(),
        result_of: facts
            .rows::<CallSite>()
            .filter(|row| getters.contains(&row.callee))
            .map(|row| (row.site, row.callee))
            .collect(),
        element_of: facts
            .rows::<ElementOf>()
            .filter(|row| cast_values.contains(&row.value))
            .map(|row| (row.value, row.container))
            .collect(),
        cast: casts,
        ..Use::default()
    };
    rules.run();

    // What is added to a copy does not reach the holder, so only getters are followed here.
    let getters_of =
        rules.returned.iter().flat_map(|&(getter, value)| direct.of(value).map(move |holder| (getter, holder)));
    let by_getter: Groups<Symbol, Symbol> = getters_of.collect();
    for &(site, getter) in &rules.result_of {
        by_getter.of(getter).for_each(|holder| direct.0.entry(site).or_default().push(holder));
    }
    let additions: Vec<AddsElement> = facts.rows().filter(|row: &AddsElement| direct.has(row.container)).collect();
    let types = static_types(facts, &additions.iter().map(|row| row.value).collect());
    let mut found = rules.cast_element;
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
    facts
        .rows::<Literal>()
        .filter(|row| row.kind == sym!("string"))
        .for_each(|row| add(row.value, sym!("java.lang.String")));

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
