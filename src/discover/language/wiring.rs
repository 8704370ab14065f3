//! From compositions to places: variables that bindings connect are one place.

use std::collections::BTreeMap;

use super::load::{File, Loaded};
use super::rule::{self, Rule};
use super::schema::{EventType, Type};
use super::syntax::{Binding, Declaration, Direction, Member, Mode, Name, Path};
use super::{Mapping, Place};
use crate::diagnostic::{Diagnostic, Result};

struct Variable<'a> {
    file: &'a File,
    declaration: &'a Declaration,
    kind: Type,
    is_in_rule: bool,
    /// Towards the variable that stands for its place.
    parent: usize,
    /// Whether the bindings that end here are `<->`, once there is one.
    keeps: Option<bool>,
}

/// A rule, a composition, or (the first) the top level of all files.
#[derive(Default)]
struct Owner<'a> {
    outer: Option<usize>,
    children: BTreeMap<&'a str, usize>,
    variables: BTreeMap<&'a str, usize>,
}

#[derive(Default)]
struct Wiring<'a> {
    events: Vec<EventType>,
    owners: Vec<Owner<'a>>,
    variables: Vec<Variable<'a>>,
    rules: Vec<Rule>,
    bindings: Vec<(&'a File, usize, &'a Binding)>,
    errors: Vec<Diagnostic>,
    are_all_declared: bool,
}

pub fn wire(loaded: Loaded) -> Result<Mapping> {
    let (files, events, strings) = (loaded.files, loaded.events, loaded.strings);
    let owners = vec![Owner::default()];
    let mut wiring = Wiring { events, owners, are_all_declared: true, ..Wiring::default() };
    for file in &files {
        wiring.members(file, 0, &file.members);
    }
    // A binding to a declaration that is in error would only repeat the error.
    if !wiring.are_all_declared {
        wiring.bindings.clear();
    }
    for (file, owner, binding) in std::mem::take(&mut wiring.bindings) {
        let connected = wiring.connect(file, owner, binding);
        wiring.errors.extend(connected.err());
    }
    Diagnostic::all(std::mem::take(&mut wiring.errors))?;
    let (places, warnings) = wiring.places()?;
    Ok(Mapping { events: wiring.events, places, rules: wiring.rules, strings, warnings })
}

impl<'a> Wiring<'a> {
    fn members(&mut self, file: &'a File, owner: usize, members: &'a [Member]) {
        for member in members {
            if let Err(error) = self.member(file, owner, member) {
                self.errors.push(error);
                self.are_all_declared = false;
            }
        }
    }

    fn member(&mut self, file: &'a File, owner: usize, member: &'a Member) -> Result<()> {
        match member {
            Member::Rule(rule) => {
                let (child, first_variable) = (self.child(file, owner, &rule.name)?, self.variables.len());
                rule::declarations(rule).try_for_each(|declaration| self.declare(file, child, declaration, true))?;
                match rule::check(file, &mut self.events, rule, first_variable) {
                    Ok(rule) => self.rules.push(rule),
                    Err(error) => self.errors.push(error),
                }
            }
            Member::Composition(name, members) => {
                let child = self.child(file, owner, name)?;
                self.members(file, child, members);
            }
            Member::Variables(all) => {
                all.iter().try_for_each(|declaration| self.declare(file, owner, declaration, false))?
            }
            Member::Binding(binding) => self.bindings.push((file, owner, binding)),
        }
        Ok(())
    }

    fn child(&mut self, file: &File, outer: usize, name: &'a Name) -> Result<usize> {
        let child = self.owners.len();
        if self.owners[outer].children.insert(&name.text, child).is_some() {
            return Err(file.error(
                "duplicate",
                name,
                format!("there is already a rule or composition `{}`", name.text),
            ));
        }
        self.owners.push(Owner { outer: Some(outer), ..Owner::default() });
        Ok(child)
    }

    fn declare(&mut self, file: &'a File, owner: usize, declaration: &'a Declaration, is_in_rule: bool) -> Result<()> {
        let (name, index) = (&declaration.variable, self.variables.len());
        if self.owners[owner].variables.insert(&name.text, index).is_some() {
            return Err(file.error("duplicate", name, format!("`{}` is declared twice", name.text)));
        }
        if declaration.mode != Mode::Waiting && !(is_in_rule && declaration.direction == Direction::Input) {
            return Err(file.error("rule", name, "only the input of a rule can be transient or absent"));
        }
        let kind = file.scope.resolve(&file.source, &declaration.kind)?;
        self.variables.push(Variable { file, declaration, kind, is_in_rule, parent: index, keeps: None });
        Ok(())
    }

    /// A path starts in the composition where it is written, or in one around that.
    fn resolve(&self, file: &File, mut owner: usize, path: &Path) -> Result<usize> {
        for (step, name) in path.owners.iter().enumerate() {
            let around = std::iter::successors(Some(owner), |&inner| self.owners[inner].outer.filter(|_| step == 0));
            let visible = around.map(|owner| &self.owners[owner].children);
            owner = *visible.clone().find_map(|children| children.get(name.text.as_str())).ok_or_else(|| {
                file.error("unknown-rule", name, format!("there is no rule or composition `{}` here", name.text))
                    .suggest(&name.text, visible.flat_map(|children| children.keys().copied()))
            })?;
        }
        let (variables, name) = (&self.owners[owner].variables, &path.variable);
        variables.get(name.text.as_str()).copied().ok_or_else(|| {
            let owner = path.owners.last().map_or("this composition".into(), |owner| format!("`{}`", owner.text));
            file.error("unknown-variable", name, format!("{owner} declares no `{}`", name.text))
                .suggest(&name.text, variables.keys().copied())
        })
    }

    fn connect(&mut self, file: &File, owner: usize, binding: &Binding) -> Result<()> {
        let (from, to) = (self.resolve(file, owner, &binding.from)?, self.resolve(file, owner, &binding.to)?);
        let (source, target) = (&self.variables[from], &self.variables[to]);
        let (left, right) = (&binding.from.variable, &binding.to.variable);
        for (variable, name, wrong, cause) in [
            (source, left, Direction::Input, "an input, and a binding starts at an output"),
            (target, right, Direction::Output, "an output, and a binding ends at an input"),
        ] {
            if variable.is_in_rule && variable.declaration.direction == wrong {
                return Err(file.error("binding", name, format!("`{}` is {cause}", name.text)));
            }
        }
        if source.kind != target.kind {
            let describe = |variable: &Variable| format!("this is `{}`", variable.kind.name(&self.events));
            return Err(Diagnostic::error("type-mismatch", "a binding connects variables of the same type")
                .at(&file.source, right.span, describe(target))
                .at(&file.source, left.span, describe(source)));
        }
        if binding.keeps && !target.is_in_rule {
            let error = file.error("binding", right, "only a rule can keep a token");
            return Err(error.help("write `->` here, and `<->` where the composition passes the token to a rule"));
        }
        if self.variables[to].keeps.replace(binding.keeps).is_some_and(|earlier| earlier != binding.keeps) {
            return Err(file.error("binding", right, format!("`{}` is bound by both `->` and `<->`", right.text)));
        }
        let (from, to) = (self.root(from), self.root(to));
        self.variables[from.max(to)].parent = from.min(to);
        Ok(())
    }

    fn root(&self, mut variable: usize) -> usize {
        while self.variables[variable].parent != variable {
            variable = self.variables[variable].parent;
        }
        variable
    }

    fn places(&mut self) -> Result<(Vec<Place>, Vec<Diagnostic>)> {
        let (mut places, mut place_of) = (Vec::new(), Vec::new());
        for (index, variable) in self.variables.iter().enumerate() {
            if variable.parent == index {
                places.push(Place { kind: variable.kind, has_producer: false, consumers: Vec::new() });
            }
            place_of.push(if variable.parent == index { places.len() - 1 } else { place_of[variable.parent] });
        }
        for (index, rule) in self.rules.iter_mut().enumerate() {
            for (position, input) in rule.inputs.iter_mut().enumerate() {
                input.keeps = self.variables[input.place].keeps == Some(true);
                input.place = place_of[input.place];
                places[input.place].consumers.push((index, position));
            }
            for output in &mut rule.outputs {
                output.place = place_of[output.place];
                places[output.place].has_producer = true;
            }
        }
        let mut warnings = Vec::new();
        for (variable, place) in self.variables.iter().zip(place_of).filter(|(variable, _)| variable.is_in_rule) {
            if !places[place].has_producer || places[place].consumers.is_empty() {
                match self.check_unbound(variable) {
                    Ok(warning) => warnings.extend(warning),
                    Err(error) => self.errors.push(error),
                }
            }
        }
        Diagnostic::all(std::mem::take(&mut self.errors))?;
        Ok((places, warnings))
    }

    /// Checks an input that the event stream feeds, or an output that leaves the net. May give a warning.
    fn check_unbound(&self, variable: &Variable) -> Result<Option<Diagnostic>> {
        let Variable { file, declaration: Declaration { direction, kind, variable: name, .. }, .. } = variable;
        let is_input = *direction == Direction::Input;
        if !matches!(variable.kind, Type::Event(_)) {
            let message = format!("no output is bound to `{}`, so its rule can never fire", name.text);
            return if is_input { Err(file.error("unbound-input", name, message)) } else { Ok(None) };
        }
        let mut lists = file.interface.iter().filter(|(listed, _)| listed == direction).peekable();
        let has_interface = lists.peek().is_some();
        let mut is_listed = false;
        for listed in lists.flat_map(|(_, names)| names) {
            is_listed |= file.scope.resolve(&file.source, listed)? == variable.kind;
        }
        if has_interface && !is_listed {
            let block = if is_input { "input" } else { "output" };
            let message =
                format!("`{}` is not bound, and `{}` is no {block} event of the mapping", name.text, kind.text);
            return Err(file
                .error("undeclared-event", kind, message)
                .help(format!("bind it, or add it to the mapping's `{block} {{ }}`")));
        }
        Ok((!is_input && crate::discover::builder::Operation::named(&kind.text).is_none()).then(|| {
            let message = format!("`{}` is not bound, and `{}` does nothing to an architecture", name.text, kind.text);
            Diagnostic::warning("unused-output", message).at(&file.source, kind.span, "")
        }))
    }
}
