//! Tests over what both versions have: carrying one across, and writing the plain ones that need no search.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::change::is_public;
use crate::classfile::package_of;
use crate::facts::names::{member_name, member_of, parameters};
use crate::symbol::{Symbol, sym};
use crate::testgen::{Action, Callable, Input, Statement, Test};
use crate::versions::{MemberMatches, Version, is_method, is_numbered, owner};

const OBSERVERS: usize = 24;
const RECEIVERS: usize = 8;

/// By a class, a test's package, and whether they must be public.
type Observers = FxHashMap<(Symbol, Symbol, bool), Vec<Arc<Callable>>>;

/// Translates tests from the names of one version to those of the other.
pub struct Translation<'c> {
    pub from: &'c Version,
    pub to: &'c Version,
    pub matches: MemberMatches,
    callables: RefCell<FxHashMap<Arc<Callable>, Option<Arc<Callable>>>>,
    observers: RefCell<Observers>,
}

fn signature(callable: &Callable) -> String {
    let types: Vec<_> = callable.parameters.iter().map(|name| name.as_str()).collect();
    if callable.action == Action::Read {
        callable.name.to_string()
    } else {
        format!("{}({})", callable.name, types.join(","))
    }
}

/// The member of the analysed code that a callable names; none for a library's.
fn member(version: &Version, callable: &Callable) -> Option<Symbol> {
    let signature = signature(callable);
    version.visible_members(callable.class).find(|member| member_of(member.as_str()) == signature)
}

impl<'c> Translation<'c> {
    pub fn new(from: &'c Version, to: &'c Version, matches: MemberMatches) -> Self {
        Self { from, to, matches, callables: RefCell::default(), observers: RefCell::default() }
    }

    pub fn member(&self, callable: &Callable) -> Option<Symbol> {
        member(self.from, callable)
    }

    /// Whether a test can call the method in both versions.
    pub fn can_call(&self, method: Symbol) -> bool {
        can_name(self.from, method, Symbol::intern(package_of(owner(method).as_str())))
            && self.callable(&callable_of(self.from, method, owner(method))).is_some()
    }

    /// The public methods that only tell something of their object, each with its counterpart.
    pub fn getters(&self) -> Vec<(Symbol, Symbol)> {
        let is_getter = |version: &Version, method: Symbol| {
            is_query(version, method) && is_public(version, owner(method), method) && version.is(method, sym!("public"))
        };
        let is_common = |&(here, there): &(Symbol, Symbol)| {
            is_getter(self.from, here)
                && is_getter(self.to, there)
                && member_name(here.as_str()) != "hashCode"
                && self.from.types.get(&here).map(|&result| self.class(result)) == self.to.types.get(&there).copied()
        };
        self.matches.pairs.iter().copied().filter(is_common).collect()
    }

    fn class(&self, name: Symbol) -> Symbol {
        Symbol::intern(&self.matches.later_type(name.as_str()))
    }

    /// None if the other version has nothing that a client could call in the same way.
    fn callable(&self, callable: &Callable) -> Option<Callable> {
        let mut there = Callable {
            class: self.class(callable.class),
            receiver: callable.receiver.map(|class| self.class(class)),
            parameters: callable.parameters.iter().map(|&class| self.class(class)).collect(),
            result: self.class(callable.result),
            ..callable.clone()
        };
        let Some(own) = member(self.from, callable)
            .filter(|_| !matches!(callable.action, Action::Array | Action::Stub | Action::Cast))
        else {
            return Some(there);
        };
        let is_static = self.from.is(own, sym!("static"));

        let is_reachable = |&&it: &&Symbol| is_static || self.to.hierarchy.is_a(there.class, owner(it));
        if let Some(&counterpart) = self.matches.later(own).iter().find(is_reachable) {
            there.name = Symbol::intern(member_name(counterpart.as_str()));
            there.class = if is_static || callable.action == Action::Read { owner(counterpart) } else { there.class };
        }
        let found = member(self.to, &there)?;
        let is_usable = !self.to.is(found, sym!("private"))
            && self.to.is(found, sym!("static")) == is_static
            && self.from.types.get(&own).map(|&result| self.class(result)) == self.to.types.get(&found).copied()
            && (callable.action != Action::New
                || owner(found) == there.class && !self.to.is(there.class, sym!("abstract")));
        is_usable.then_some(there)
    }

    fn remembered(&self, callable: &Arc<Callable>) -> Option<Arc<Callable>> {
        self.callables
            .borrow_mut()
            .entry(callable.clone())
            .or_insert_with(|| self.callable(callable).map(Arc::new))
            .clone()
    }

    /// As much of the test as both versions can run, in the names of each.
    pub fn translate(&self, test: &Test) -> [Test; 2] {
        let (mut here, mut there, mut places) = (Vec::new(), Vec::new(), Vec::<Option<usize>>::new());
        for statement in &test.statements {
            let input = |input: &Input| {
                if let Input::Variable(used) = *input { places[used].map(Input::Variable) } else { Some(input.clone()) }
            };
            let kept = statement
                .inputs
                .iter()
                .map(input)
                .collect::<Option<Vec<_>>>()
                .zip(self.remembered(&statement.callable));
            places.push(kept.is_some().then_some(here.len()));
            if let Some((inputs, callable)) = kept {
                let translated = |input: &Input| {
                    if let Input::Class(class) = *input { Input::Class(self.class(class)) } else { input.clone() }
                };
                there.push(Statement { callable, inputs: inputs.iter().map(translated).collect() });
                here.push(Statement { callable: statement.callable.clone(), inputs });
            }
        }
        // A test follows the class that it needs to stand beside.
        let is_neighbour =
            |(statement, _): &(&Statement, _)| package_of(statement.callable.class.as_str()) == test.package.as_str();
        let neighbour = here.iter().zip(&there).rfind(is_neighbour);
        let package =
            neighbour.map_or(test.package, |(_, there)| Symbol::intern(package_of(there.callable.class.as_str())));
        [Test { package: test.package, statements: here }, Test { package, statements: there }]
    }

    /// The test, and then a look at each object through its fields and through the methods that return what one holds.
    pub fn with_observers(&self, test: &Test, must_be_public: bool) -> Test {
        let version = self.from;
        let mut observers = Vec::new();
        for (index, statement) in test.statements.iter().enumerate().rev() {
            let class = statement.callable.result;
            let is_observer = |&member: &Symbol| {
                can_name(version, member, test.package)
                    && (!is_method(member) || is_query(version, member))
                    && (!must_be_public || is_public(version, class, member))
            };
            let callable = |member| callable_of(version, member, if is_method(member) { class } else { owner(member) });
            let find = || version.visible_members(class).filter(is_observer).map(callable).collect();
            for callable in
                self.observers.borrow_mut().entry((class, test.package, must_be_public)).or_insert_with(find)
            {
                let inputs = callable.receiver.map(|_| Input::Variable(index)).into_iter().collect();
                observers.push(Statement { callable: callable.clone(), inputs });
            }
        }
        observers.truncate(OBSERVERS);
        Test { package: test.package, statements: [test.statements.clone(), observers].concat() }
    }

    /// Calls of `method` with plain arguments, on each class that has it and can be made with none.
    pub fn plain_tests(&self, method: Symbol) -> Vec<Test> {
        let (version, home) = (self.from, owner(method));
        let package = Symbol::intern(package_of(home.as_str()));
        if !can_name(version, method, package) || member_name(method.as_str()) == "<clinit>" {
            return Vec::new();
        }
        let call = |class: Symbol, mut statements: Vec<Statement>| {
            let callable = callable_of(version, method, class);
            let mut inputs: Vec<Input> = callable.receiver.map(|_| Input::Variable(0)).into_iter().collect();
            inputs.extend(callable.parameters.iter().map(|&class| plain_value(class, &mut statements)));
            statements.push(Statement { callable, inputs });
            Test { package, statements }
        };
        if version.is(method, sym!("static")) || member_name(method.as_str()) == "<init>" {
            return vec![call(home, Vec::new())];
        }
        let makers =
            version.classes.iter().filter_map(|&class| Some((class, Symbol::existing(&format!("{class}#<init>()"))?)));
        let can_make = |&(class, maker): &(Symbol, Symbol)| {
            version.members(class).contains(&maker)
                && !version.is(class, sym!("abstract"))
                && can_name(version, maker, package)
                && version.hierarchy.is_a(class, home)
        };
        let on = |(class, maker): (Symbol, Symbol)| {
            let is_inherited = version.is(method, sym!("public"))
                || version.hierarchy.ancestors(class).all(|it| package_of(it.as_str()) == package.as_str());
            call(
                if is_inherited { class } else { home },
                vec![Statement { callable: callable_of(version, maker, class), inputs: Vec::new() }],
            )
        };
        makers.filter(can_make).take(RECEIVERS).map(on).collect()
    }
}

/// Whether it is a method of an object that takes nothing, gives something, and writes no field.
fn is_query(version: &Version, member: Symbol) -> bool {
    member.as_str().ends_with("()")
        && !member_name(member.as_str()).starts_with('<')
        && version.types.get(&member).is_some_and(|&it| it != sym!("void"))
        && !version.is(member, sym!("static"))
        && version.sites(member).iter().all(|site| site.via != sym!("write"))
}

fn can_name(version: &Version, member: Symbol, package: Symbol) -> bool {
    let class = owner(member);
    let is_visible = |entity| {
        version.is(entity, sym!("public"))
            || !version.is(entity, sym!("private")) && package_of(class.as_str()) == package.as_str()
    };
    is_visible(member) && is_visible(class) && !is_numbered(class)
}

pub fn callable_of(version: &Version, member: Symbol, class: Symbol) -> Arc<Callable> {
    let name = Symbol::intern(member_name(member.as_str()));
    let action = match name.as_str() {
        "<init>" => Action::New,
        _ if is_method(member) => Action::Call,
        _ => Action::Read,
    };
    Arc::new(Callable {
        action,
        class,
        name,
        receiver: (action != Action::New && !version.is(member, sym!("static"))).then_some(class),
        parameters: parameters(member.as_str()).map(Symbol::intern).collect(),
        result: version.types.get(&member).copied().filter(|_| action != Action::New).unwrap_or(class),
        is_overloaded: true,
    })
}

fn plain_value(class: Symbol, statements: &mut Vec<Statement>) -> Input {
    match class.as_str() {
        "boolean" => Input::Integer(b'Z', 1),
        "char" => Input::Integer(b'C', b'a'.into()),
        "long" => Input::Integer(b'J', 3),
        name @ ("byte" | "short" | "int") => Input::Integer(name.as_bytes()[0].to_ascii_uppercase(), 3),
        name @ ("float" | "double") => Input::Float(name.as_bytes()[0].to_ascii_uppercase(), 3.0),
        "java.lang.String" => Input::Text("a".into()),
        name if name.ends_with("[]") => {
            statements
                .push(Statement { callable: Callable::compound(Action::Array, class, Vec::new()), inputs: Vec::new() });
            Input::Variable(statements.len() - 1)
        }
        _ => Input::Null,
    }
}
