//! What a test in one package can call, and how it can get a value of each type.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::subject::Subject;
use super::test::{Action, Callable};
use crate::classfile::{Access, ClassFile, ClassType, Method, Nesting, Type, name_of, package_of};
use crate::facts::names::{class_of, is_jdk, is_primitive};
use crate::jvm::rewrite::Member;
use crate::order::Ordered;
use crate::symbol::{Symbol, sym};

/// Concrete classes for the JDK's abstract types, and makers of those that have no constructor worth calling.
const JDK_FACTORIES: &[&str] = &[
    "java.util.ArrayList#<init>()",
    "java.util.LinkedList#<init>()",
    "java.util.LinkedHashSet#<init>()",
    "java.util.TreeSet#<init>()",
    "java.util.LinkedHashMap#<init>()",
    "java.util.TreeMap#<init>()",
    "java.util.Vector#<init>()",
    "java.util.Hashtable#<init>()",
    "java.util.Vector#elements()",
    "java.util.ArrayList#iterator()",
    "java.util.Optional#ofNullable(java.lang.Object)",
    "java.lang.String#getBytes()",
    "java.lang.String#toCharArray()",
    "java.util.Random#<init>(long)",
    "java.util.Date#<init>(long)",
    "java.lang.StringBuilder#<init>(java.lang.String)",
    "java.lang.RuntimeException#<init>(java.lang.String)",
    "java.math.BigDecimal#valueOf(long)",
    "java.math.BigInteger#valueOf(long)",
    "java.time.Duration#ofMillis(long)",
    "java.time.LocalDate#ofEpochDay(long)",
    "java.io.ByteArrayInputStream#<init>(byte[])",
    "java.io.ByteArrayOutputStream#<init>()",
    "java.io.StringReader#<init>(java.lang.String)",
    "java.io.StringWriter#<init>()",
    "java.io.PrintStream#<init>(java.io.OutputStream)",
    "java.io.PrintWriter#<init>(java.io.Writer)",
    "java.io.File#<init>(java.lang.String)",
    "java.io.File#toPath()",
    "java.awt.Panel#<init>()",
    "java.awt.image.BufferedImage#<init>(int,int,int)",
    "java.awt.image.BufferedImage#createGraphics()",
];
/// What is worth calling on the JDK's objects: what fills them.
const JDK_MUTATORS: [&str; 3] = ["add", "put", "append"];

/// The JDK's interfaces that promise nothing of their answers. A stub would break the contract of any other.
const JDK_CALLBACKS: [&str; 6] = [
    "java.util.function.",
    "java.lang.Runnable",
    "java.util.concurrent.Callable",
    "java.io.Closeable",
    "java.lang.AutoCloseable",
    "java.io.Serializable",
];

/// Whether its package says that it is not for clients.
pub fn is_internal(class: &str) -> bool {
    !is_jdk(class) && package_of(class).split('.').any(|part| part == "internal")
}

pub type Callables = Rc<[Arc<Callable>]>;

#[derive(Default)]
pub struct Producers {
    /// Constructors, static methods and constants.
    pub direct: Vec<Arc<Callable>>,
    /// Methods of other objects.
    pub indirect: Vec<Arc<Callable>>,
}

pub struct Catalog<'s> {
    subject: &'s Subject,
    pub package: Symbol,
    /// Leaves out what only the package can use.
    is_public: bool,
    /// For a method's parameter, the classes that are its type arguments.
    type_arguments: FxHashMap<(Arc<Callable>, usize), Vec<Symbol>>,
    supertypes: FxHashMap<Symbol, Vec<Symbol>>,
    visible: FxHashMap<Symbol, bool>,
    methods: FxHashMap<Symbol, Callables>,
    producers: FxHashMap<Symbol, Rc<Producers>>,
    /// The subject's methods and constants that give objects, by their declared type.
    providers: Vec<(Symbol, Vec<(usize, Provider)>)>,
}

#[derive(Clone, Copy)]
enum Provider {
    Method(usize),
    Field(usize),
}

impl<'s> Catalog<'s> {
    pub fn new(subject: &'s Subject, package: Symbol, is_public: bool) -> Self {
        let mut providers = FxHashMap::<Symbol, Vec<_>>::default();
        for (index, class) in subject.classes.iter().enumerate() {
            for (at, method) in class.methods.iter().enumerate() {
                providers.entry(method.erased_result).or_default().push((index, Provider::Method(at)));
            }
            for (at, field) in class.fields.iter().enumerate().filter(|(_, field)| field.access.has(Access::STATIC)) {
                providers.entry(field.erased).or_default().push((index, Provider::Field(at)));
            }
        }
        let providers =
            providers.into_iter().filter(|(given, _)| subject.owns(*given)).ordered_by_key(|it| it.0.as_str());
        let (supertypes, visible, methods, producers, type_arguments) = Default::default();
        Self { subject, package, is_public, type_arguments, supertypes, visible, methods, producers, providers }
    }

    pub fn is_subtype(&mut self, lower: Symbol, upper: Symbol) -> bool {
        let ancestry = || self.subject.ancestry(lower).iter().map(|class| class.name).collect();
        let is_object = lower != sym!("void") && !is_primitive(lower.as_str());
        lower == upper || is_object && self.supertypes.entry(lower).or_insert_with(ancestry).contains(&upper)
    }

    fn allows(&self, class: Symbol, access: Access) -> bool {
        let is_beside = !access.has(Access::PRIVATE) && package_of(class.as_str()) == self.package.as_str();
        if self.is_public {
            !is_internal(class.as_str()) && (access.has(Access::PUBLIC) || is_beside && access.has(Access::PROTECTED))
        } else {
            access.has(Access::PUBLIC) || is_beside
        }
    }

    pub fn is_visible(&mut self, name: Symbol) -> bool {
        if let Some(&known) = self.visible.get(&name) {
            return known;
        }
        let element = Symbol::intern(name.as_str().trim_end_matches("[]"));
        // Damaged classes may claim to enclose each other.
        self.visible.insert(name, false);
        let is_named = |class: &Arc<ClassFile>| {
            !class.access.has(Access::SYNTHETIC) && (name.as_str().contains('.') || self.package == sym!(""))
        };
        let is_visible = is_primitive(element.as_str())
            || self.subject.class(element).filter(is_named).is_some_and(|class| {
                let outer = class.nesting.as_ref();
                self.allows(class.name, class.access)
                    && outer.is_none_or(|nesting| nesting.kind == Nesting::Member && self.is_visible(nesting.outer))
            });
        self.visible.insert(name, is_visible);
        is_visible
    }

    pub fn can_stub(&self, name: Symbol) -> bool {
        let is_free = |class: &Arc<ClassFile>| {
            let name = class.name.as_str();
            !is_jdk(name)
                || !class.access.has(Access::INTERFACE)
                || class.methods.is_empty()
                || name.ends_with("Listener")
                || JDK_CALLBACKS.iter().any(|start| name.starts_with(start))
        };
        let is_open = |class: Arc<ClassFile>| class.access.has(Access::INTERFACE) && class.permitted.is_empty();
        self.subject.class(name).is_some_and(is_open) && self.subject.ancestry(name).iter().all(is_free)
    }

    /// Of the parameter at `place`; empty if it is not generic.
    pub fn type_arguments(&self, callable: &Arc<Callable>, place: usize) -> Vec<Symbol> {
        self.type_arguments.get(&(callable.clone(), place)).cloned().unwrap_or_default()
    }

    /// What an instruction names, if a test can use it.
    pub fn resolve(&mut self, member: Member) -> Option<Arc<Callable>> {
        self.subject.ancestry(member.owner).iter().find_map(|class| {
            let field = class.fields.iter().position(|it| it.name == member.name && it.access.has(Access::STATIC));
            match class.method(member.name, member.descriptor) {
                Some(method) => Some(self.callable(member.owner, class, method)),
                None if member.descriptor.as_str().starts_with('(') => None,
                None => Some(self.callable_of(class, Provider::Field(field?))),
            }
        })?
    }

    /// A method of `declarer`, called through `class`.
    fn callable(&mut self, class: Symbol, declarer: &ClassFile, method: &Method) -> Option<Arc<Callable>> {
        let is_constructor = method.name == sym!("<init>");
        let is_usable = self.allows(declarer.name, method.access)
            && method.name != sym!("<clinit>")
            && !(is_constructor && declarer.access.has(Access::ABSTRACT | Access::ENUM))
            && !(method.access.has(Access::STATIC) && declarer.access.has(Access::INTERFACE) && class != declarer.name)
            && [class].iter().chain(&method.erased_parameters).all(|&used| self.is_visible(used));
        if !is_usable {
            return None;
        }
        let outer = declarer.nesting.as_ref().filter(|_| method.hidden_before == 1).map(|nesting| nesting.outer);
        let rivals = if is_constructor { vec![Arc::new(declarer.clone())] } else { self.subject.ancestry(class) };
        let is_overload = |other: &Method| {
            other.name == method.name
                && other.erased_parameters != method.erased_parameters
                && (other.parameters.len() == method.parameters.len() || other.access.has(Access::VARARGS))
        };
        let result = if is_constructor { class } else { method.erased_result };
        let callable = Arc::new(Callable {
            action: if is_constructor { Action::New } else { Action::Call },
            class,
            name: method.name,
            receiver: if is_constructor { outer } else { (!method.access.has(Access::STATIC)).then_some(class) },
            parameters: method.erased_parameters.clone(),
            result: if result == sym!("void") || self.is_visible(result) { result } else { sym!("java.lang.Object") },
            is_overloaded: method.access.has(Access::VARARGS)
                || rivals.iter().any(|it| it.methods.iter().any(is_overload)),
        });
        for (place, parameter) in method.parameters.iter().enumerate() {
            if let Type::Class(ClassType { arguments, .. }) = parameter
                && !arguments.is_empty()
            {
                self.type_arguments.insert((callable.clone(), place), arguments.iter().map(class_for).collect());
            }
        }
        Some(callable)
    }

    /// How a test calls a method with code: on its own class, else on a subclass, else as the method that it overrides.
    pub fn ways_to(&mut self, class: Symbol, name: Symbol, descriptor: Symbol) -> Vec<Arc<Callable>> {
        let ancestry = self.subject.ancestry(class);
        let Some((declarer, method)) = ancestry.first().and_then(|own| Some((own, own.method(name, descriptor)?)))
        else {
            return Vec::new();
        };
        if let Some(direct) = self.callable(class, declarer, method) {
            return vec![direct];
        } else if method.access.has(Access::PRIVATE) || name == sym!("<init>") {
            return Vec::new();
        }
        let below = self.subject.subtypes.get(&class).into_iter().flatten();
        let mut ways: Vec<_> = below.filter_map(|&subclass| self.callable(subclass, declarer, method)).collect();
        for parent in &ancestry[1..] {
            let overridden =
                parent.methods.iter().filter(|it| it.name == name && it.parameters.len() == method.parameters.len());
            ways.extend(overridden.filter_map(|overridden| self.callable(parent.name, parent, overridden)));
        }
        ways
    }

    /// The methods that are worth calling on an object.
    pub fn methods_of(&mut self, class: Symbol) -> Callables {
        if let Some(known) = self.methods.get(&class) {
            return known.clone();
        }
        let mut found: Vec<Arc<Callable>> = Vec::new();
        for declarer in self.subject.ancestry(class) {
            for method in
                declarer.methods.iter().filter(|it| !it.access.has(Access::STATIC) && it.name != sym!("<init>"))
            {
                let is_new =
                    !found.iter().any(|it| it.name == method.name && it.parameters == method.erased_parameters);
                if is_new && (!is_jdk(declarer.name.as_str()) || JDK_MUTATORS.contains(&method.name.as_str())) {
                    found.extend(self.callable(class, &declarer, method));
                }
            }
        }
        self.methods.entry(class).or_insert(found.into()).clone()
    }

    pub fn producers(&mut self, wanted: Symbol) -> Rc<Producers> {
        if let Some(known) = self.producers.get(&wanted) {
            return known.clone();
        }
        let mut all = Vec::new();
        for &name in self.subject.subtypes.get(&wanted).into_iter().flatten() {
            all.extend(self.own_factories(name, false));
        }
        for at in 0..self.providers.len() {
            if self.is_subtype(self.providers[at].0, wanted) {
                for (class, provider) in self.providers[at].1.clone() {
                    all.extend(self.callable_of(&self.subject.classes[class], provider));
                }
            }
        }
        if !self.subject.owns(wanted) {
            let known = self.jdk_factories(wanted);
            let is_served = known.iter().any(|maker| maker.result == wanted);
            all.extend(known.into_iter().chain(if is_served { Vec::new() } else { self.own_factories(wanted, true) }));
        }
        all.retain(|maker| self.is_subtype(maker.result, wanted));
        let (direct, indirect) = all
            .into_iter()
            .partition(|it| it.receiver.is_none() || it.action == Action::New || is_jdk(it.class.as_str()));
        self.producers.entry(wanted).or_insert(Rc::new(Producers { direct, indirect })).clone()
    }

    /// The constructors of a class, and perhaps its own constants and static methods.
    fn own_factories(&mut self, name: Symbol, with_statics: bool) -> Vec<Arc<Callable>> {
        let Some(class) = self.subject.class(name).filter(|class| class.name == name) else { return Vec::new() };
        let is_maker = |method: &Method| {
            method.name == sym!("<init>")
                || with_statics && method.access.has(Access::STATIC) && method.erased_result == name
        };
        let methods = (0..class.methods.len()).filter(|&at| is_maker(&class.methods[at])).map(Provider::Method);
        let is_constant = |at: &usize| {
            with_statics && class.fields[*at].access.has(Access::STATIC) && class.fields[*at].erased == name
        };
        methods
            .chain((0..class.fields.len()).filter(is_constant).map(Provider::Field))
            .filter_map(|it| self.callable_of(&class, it))
            .collect()
    }

    fn callable_of(&mut self, class: &ClassFile, provider: Provider) -> Option<Arc<Callable>> {
        let field = match provider {
            Provider::Method(at) => return self.callable(class.name, class, &class.methods[at]),
            Provider::Field(at) => &class.fields[at],
        };
        let is_usable =
            self.allows(class.name, field.access) && self.is_visible(class.name) && self.is_visible(field.erased);
        let (action, class, name, result) = (Action::Read, class.name, field.name, field.erased);
        is_usable.then(|| {
            Arc::new(Callable { action, class, name, receiver: None, parameters: vec![], result, is_overloaded: false })
        })
    }

    fn jdk_factories(&mut self, wanted: Symbol) -> Vec<Arc<Callable>> {
        let mut found = Vec::new();
        for &maker in JDK_FACTORIES {
            let Some(class) = self.subject.class(Symbol::intern(class_of(maker))) else {
                continue;
            };
            let name = maker[class.name.as_str().len() + 1..].split('(').next().unwrap_or_default();
            let is_it = |it: &&Method| {
                it.name.as_str() == name
                    && crate::jvm::method_name(class.name, it.name, &it.erased_parameters).as_str() == maker
            };
            found.extend(class.methods.iter().find(is_it).and_then(|method| self.callable(class.name, &class, method)));
        }
        found.retain(|maker| self.is_subtype(maker.result, wanted));
        found
    }

    /// The types of the objects that an interface's methods return.
    pub fn results_of(&mut self, interface: Symbol) -> Vec<Symbol> {
        let methods = self.methods_of(interface);
        let results = methods.iter().map(|method| method.result);
        crate::symbol::sorted(results.filter(|&result| result != sym!("void") && !is_primitive(result.as_str())))
    }
}

/// A class whose objects fit a type argument. Strings stand in where any will do.
fn class_for(argument: &Type) -> Symbol {
    match argument {
        Type::Extends(bound) | Type::Super(bound) => class_for(bound),
        Type::Wildcard | Type::Variable(_) => sym!("java.lang.String"),
        other => name_of(other),
    }
}
