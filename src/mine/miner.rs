//! One streaming pass over a trace.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::builder::{Field, ModelBuilder};
use super::model::Violation;
use super::monitors::{Monitors, add_violation};
use super::objects::{Ending, Objects};
use super::selection::Selection;
use super::specs::Specs;
use super::stacks::{Stacks, is_protocol};
use super::{code, naming, relevance};
use crate::diagnostic::Result;
use crate::symbol::{Symbol, sym};
use crate::trace::{
    Call, Catalog, ClassId, Contexts, Event, FieldId, Object, Origin, Reader, Value, What, Write, grown,
};

/// A miner's state that lasts over all traces.
pub struct Miner<'m> {
    options: &'m Options,
    /// `None` for the null abstraction.
    specs: Option<&'m Specs>,
    pub selection: Selection<'m>,
    pub objects: Objects,
    builders: FxHashMap<Symbol, u32>,
    pub violations: Vec<Violation>,
}

/// What a field is to the objects of one class.
#[derive(Clone, Copy)]
struct FieldPlan {
    /// Its place among their codes; `None` if it is left out.
    position: Option<u16>,
    /// A lock or a type variable, declared as `Object`, holds no subcomponent.
    is_typed: bool,
}

/// What a method's name says.
#[derive(Clone, Copy)]
struct Verb {
    modifies: bool,
    /// Whether its receiver is closed after it, if it has a say in that.
    closes: Option<bool>,
}

/// What a class's supertypes say.
#[derive(Clone, Copy)]
struct Sort {
    is_exception: bool,
    is_refusal: bool,
    is_lazy: bool,
    is_closeable: bool,
}

/// A miner's state for one trace, indexed by that trace's ids of classes and fields.
pub struct Pass<'p, 'm> {
    miner: &'p mut Miner<'m>,
    monitors: Option<Monitors<'m>>,
    stacks: Stacks,
    contexts: Contexts,
    /// By method, once asked.
    verbs: Vec<Option<Verb>>,
    /// By class, once asked.
    sorts: Vec<Option<Sort>>,
    /// By class, once asked: the draft that its objects add to.
    builders: Vec<Option<Option<u32>>>,
    /// By class, once asked.
    related_types: Vec<Option<Option<Symbol>>>,
    /// By field, for each draft that has met it.
    fields: Vec<Vec<(u32, FieldPlan)>>,
    /// By id, the names of the constants of enums.
    constants: FxHashMap<u32, Symbol>,
    /// The exceptions that test code has made. They only pass through the main code.
    made_by_tests: FxHashSet<u32>,
}

impl<'m> Miner<'m> {
    pub fn new(options: &'m Options, specs: Option<&'m Specs>) -> Self {
        let (objects, builders, violations) = Default::default();
        Self { options, specs, selection: Selection::new(options), objects, builders, violations }
    }

    pub fn begin<'p>(&'p mut self, trace: &str) -> Pass<'p, 'm> {
        let monitors = self.specs.map(|specs| Monitors::new(specs, self.options.monitoring, trace));
        let (stacks, contexts, verbs, sorts, builders, related_types, fields, constants) = Default::default();
        Pass {
            miner: self,
            monitors,
            stacks,
            contexts,
            verbs,
            sorts,
            builders,
            related_types,
            fields,
            constants,
            made_by_tests: FxHashSet::default(),
        }
    }
}

/// Shows each event of a trace to each miner.
pub fn read(reader: &mut Reader, miners: &mut [Miner]) -> Result<()> {
    let mut passes: Vec<Pass> = miners.iter_mut().map(|miner| miner.begin(reader.name())).collect();
    while let Some(event) = reader.next_event()? {
        for pass in &mut passes {
            pass.take(&event);
        }
    }
    passes.into_iter().for_each(|pass| pass.finish(reader.catalog()));
    Ok(())
}

impl Pass<'_, '_> {
    #[inline]
    fn take(&mut self, event: &Event) {
        self.contexts.observe(event);
        match event.what {
            What::Call(call) => {
                let is_outside = self.stacks.enter(event.thread, call);
                if let (true, Some(receiver)) = (is_outside, call.receiver) {
                    self.begin(event, call, receiver);
                } else if let Some(receiver) = call.receiver.filter(|_| self.verb(event, call).closes == Some(true)) {
                    self.miner.objects.closes_itself(receiver);
                }
                self.monitor(event, call, is_outside);
            }
            What::Return(call, _) | What::Throw(call, _) => {
                if let Some(receiver) = call.receiver.filter(|_| self.modifies(event, call)) {
                    self.stacks.note_change(event.thread, receiver.id);
                }
                // What the JDK wraps is about to be read or written.
                if let (true, false, Some(&Value::Object(inner))) = (call.constructs, call.traced, event.args.first())
                    && self.sort(event.catalog, inner.class).is_closeable
                {
                    self.stacks.note_change(event.thread, inner.id);
                }
                let (is_outside, is_pure) = self.stacks.leave(event.thread, call);
                self.monitor(event, call, is_outside);
                if let (true, Some(receiver)) = (is_outside, call.receiver) {
                    self.end(event, call, receiver, is_pure);
                }
            }
            What::Write(write) => self.write(event, write),
            What::Collect(object) => {
                self.made_by_tests.remove(&object.id);
                self.miner.objects.forget(object)
            }
        }
    }

    #[inline]
    fn verb(&mut self, event: &Event, call: &Call) -> Verb {
        *grown(&mut self.verbs, call.method.0 as usize).get_or_insert_with(|| {
            let signature = event.catalog[call.method].signature.as_str();
            let closes = naming::closes(signature);
            Verb {
                modifies: naming::modifies(signature),
                closes: (closes || naming::reopens(signature)).then_some(closes),
            }
        })
    }

    /// Whether the call changes its receiver in a way that no write shows.
    #[inline]
    fn modifies(&mut self, event: &Event, call: &Call) -> bool {
        let verb = self.verb(event, call);
        verb.closes.is_some() || verb.modifies && !call.traced
    }

    #[inline]
    fn sort(&mut self, catalog: &Catalog, class: ClassId) -> Sort {
        *grown(&mut self.sorts, class.0 as usize).get_or_insert_with(|| Sort {
            is_exception: catalog.is_among(class, &["java.lang.Throwable"]),
            is_refusal: naming::is_refusal(catalog, class),
            is_lazy: naming::is_lazy(catalog, class),
            is_closeable: catalog.is_among(class, &["java.io.Closeable"]),
        })
    }

    #[inline]
    fn monitor(&mut self, event: &Event, call: &Call, is_outside: bool) {
        if let Some(monitors) = &mut self.monitors {
            monitors.call(event, call, is_outside, &self.stacks, &mut self.miner.objects);
        }
    }

    #[inline]
    fn begin(&mut self, event: &Event, call: &Call, receiver: Object) {
        if call.constructs {
            if event.origin() == Some(Origin::Test) && self.sort(event.catalog, receiver.class).is_exception {
                self.made_by_tests.insert(receiver.id);
            }
            let builder = match self.builders.get(receiver.class.0 as usize) {
                Some(&Some(builder)) => builder,
                _ => self.learn_class(event.catalog, receiver.class, call.traced),
            };
            builder.into_iter().for_each(|builder| self.miner.objects.construct(receiver, builder));
        } else if is_protocol(event.catalog, call) {
            let is_by_test = self.contexts.is_testing() && event.origin() != Some(Origin::Main);
            self.miner.objects.begin(receiver, event.catalog[call.method].signature, call.index, is_by_test);
        }
    }

    #[inline]
    fn end(&mut self, event: &Event, call: &Call, receiver: Object, is_pure: bool) {
        if !self.miner.objects.is_followed(receiver) {
            return;
        }
        let (catalog, has_returned) = (event.catalog, matches!(event.what, What::Return(..)));
        let (is_refusal, is_lazy) = match event.what {
            What::Throw(_, Some(exception)) if !self.made_by_tests.contains(&exception.id) => {
                (self.sort(catalog, exception.class).is_refusal, false)
            }
            What::Return(_, Value::Object(result)) => (false, self.sort(catalog, result.class).is_lazy),
            _ => (false, false),
        };
        // Tests try what is not allowed, to see it throw.
        let counts = has_returned || !(self.miner.options.without_throws || is_refusal && self.contexts.is_testing());
        let is_about_state =
            || matches!(event.what, What::Throw(_, Some(it)) if naming::is_about_state(catalog, it.class));
        let is_sure = is_refusal && (event.args.is_empty() || is_about_state());
        let (ending, closes) =
            (Ending { counts, is_refusal, is_sure, is_pure: is_pure && !is_lazy }, self.verb(event, call).closes);
        let (objects, signature) = (&mut self.miner.objects, catalog[call.method].signature);
        closes.filter(|_| has_returned).into_iter().for_each(|is_closed| objects.set_closed(receiver, is_closed));
        match (call.constructs, has_returned) {
            (true, true) => objects.constructed(receiver, catalog[receiver.class].name, signature),
            (true, false) => objects.forget(receiver),
            _ if catalog[call.method].is_public => objects.end(receiver, call.index, ending),
            _ => objects.end_inner(receiver, signature, ending),
        }
        while let Some((class, specs)) = objects.crowded.pop().zip(self.miner.specs) {
            relevance::thin_out(&mut objects.builders, specs, class);
        }
        if let What::Return(_, Value::Object(result)) = event.what {
            let find = || self.miner.selection.related_type(event.catalog, result.class);
            let method = &event.catalog[call.method];
            if let Some(related) = *grown(&mut self.related_types, result.class.0 as usize).get_or_insert_with(find)
                && method.is_public
            {
                objects.relate(receiver, method.signature, result, related);
            }
        }
    }

    #[inline]
    fn write(&mut self, event: &Event, write: &Write) {
        match write.target {
            Some(target) => self.stacks.note_change(event.thread, target.id),
            None => self.note_constant(event.catalog, write),
        }
        let Some((target, builder)) =
            write.target.and_then(|target| Some((target, self.miner.objects.builder_of(target)?)))
        else {
            return;
        };
        let plan = match grown(&mut self.fields, write.field.0 as usize).iter().find(|known| known.0 == builder) {
            Some(known) => known.1,
            None => self.learn_field(event.catalog, target.class, builder, write.field),
        };
        let objects = &mut self.miner.objects;
        let Some(holder) = plan.position.and_then(|position| objects.holder(target, position.into())) else { return };
        match (write.value, &mut self.monitors) {
            (Value::Object(value), _) if plan.is_typed && self.constants.contains_key(&value.id) => {
                let code = objects.builders[builder as usize].code_of_constant(self.constants[&value.id]);
                objects.write(holder, code, 0);
            }
            (Value::Object(part), Some(monitors)) if plan.is_typed && part != target => {
                let code = monitors.hold(event, part, holder, objects);
                objects.write(holder, code.unwrap_or(code::NOT_NULL), part.id);
                if code.is_none() {
                    objects.watch(holder, part);
                }
            }
            (value, _) => objects.write(holder, code::of(value), 0),
        }
    }

    /// A constant is named by the first static field of its enum that it is written to.
    fn note_constant(&mut self, catalog: &Catalog, write: &Write) {
        let field = &catalog[write.field];
        if let Value::Object(value) = write.value
            && field.type_name == catalog[field.class].name
            && self.monitors.is_some()
            && !self.miner.options.all_fields
            && catalog.is_among(value.class, &["java.lang.Enum"])
        {
            self.constants.entry(value.id).or_insert(field.simple_name);
        }
    }

    #[cold]
    fn learn_class(&mut self, catalog: &Catalog, class: ClassId, is_traced: bool) -> Option<u32> {
        let (name, Miner { selection, objects, builders, options, .. }) = (catalog[class].name, &mut *self.miner);
        let is_selective = self.monitors.is_some()
            && !options.all_fields
            && !selection.has_chosen_fields(catalog.ancestor_names(class));
        let can_be_part = self.monitors.is_some() && selection.is_usual(&catalog[class], is_traced);
        let builder = (can_be_part || selection.wants(&catalog[class], is_traced)).then(|| {
            *builders.entry(name).or_insert_with(|| {
                objects.builders.push(ModelBuilder::new(name, is_selective, options.state_limit()));
                objects.builders.len() as u32 - 1
            })
        });
        if let Some(builder) = builder {
            for field in catalog.all_fields(class) {
                self.learn_field(catalog, class, builder, field);
            }
        }
        *grown(&mut self.builders, class.0 as usize) = Some(builder);
        builder
    }

    #[cold]
    fn learn_field(&mut self, catalog: &Catalog, class: ClassId, builder: u32, id: FieldId) -> FieldPlan {
        let (field, ModelBuilder { class: name, fields, .. }) =
            (&catalog[id], &mut self.miner.objects.builders[builder as usize]);
        let ancestry: Vec<Symbol> = catalog.ancestor_names(class).collect();
        let position = self.miner.selection.keeps(*name, field.name, &ancestry).then(|| {
            fields.iter().position(|known| known.name == field.name).unwrap_or_else(|| {
                fields.push(Field { name: field.name, type_name: field.type_name, omission: None });
                fields.len() - 1
            })
        });
        let plan = FieldPlan {
            position: position.and_then(|position| position.try_into().ok()),
            is_typed: field.type_name != sym!("java.lang.Object"),
        };
        grown(&mut self.fields, id.0 as usize).push((builder, plan));
        plan
    }

    fn finish(self, catalog: &Catalog) {
        let miner = self.miner;
        miner.objects.end_all();
        miner.selection.note_classes(catalog);
        let mut declared: FxHashMap<ClassId, Vec<_>> = FxHashMap::default();
        for method in catalog.methods.iter().filter(|method| method.is_public && !method.is_static) {
            declared.entry(method.class).or_default().push(method);
        }
        for (class, builder) in (0..).map(ClassId).zip(self.builders).filter_map(|(class, it)| Some((class, it??))) {
            let owners = catalog.ancestry(class).into_iter().filter(|&it| catalog[it].name != sym!("java.lang.Object"));
            let methods = owners.filter_map(|owner| declared.get(&owner)).flatten();
            let methods = methods.filter(|method| method.class == class || !method.is_constructor);
            miner.objects.builders[builder as usize].methods.extend(methods.map(|method| method.signature.as_str()));
        }
        for class in &catalog.classes {
            for &builder in class.supers.iter().filter_map(|&parent| miner.builders.get(&catalog[parent].name)) {
                miner.objects.builders[builder as usize].subclasses.insert(class.name.as_str());
            }
        }
        for violation in self.monitors.into_iter().flat_map(|monitors| monitors.violations) {
            add_violation(&mut miner.violations, violation);
        }
    }
}
