//! The methods and constructors that a call could mean (JLS 15.12.1).

use std::rc::Rc;

use smallvec::SmallVec;

use super::Checker;
use super::model::{Candidate, Entry, Search};
use crate::java::source::{Expr, ExprId, Flags};
use crate::java::types::{ClassId, Method, Type};
use crate::symbol::{Symbol, sym};

impl<'t> Checker<'t> {
    /// The methods of one name that a class has, without those that are overridden.
    fn overloads(&mut self, class: ClassId, name: Symbol) -> Rc<[&'t Method]> {
        let (table, consulted) = (self.table, self.consulted);
        self.overloads.entry((class, name)).or_insert_with(|| table.overloads(class, name, consulted).into()).clone()
    }

    fn add_members(&mut self, search: &mut Search<'t>, site: &Type, name: Symbol, through: Option<ClassId>) {
        let table = self.table;
        let class = site.class().unwrap_or(table.known.object);
        search.is_incomplete |= table.ancestry(class).is_incomplete;
        let earlier = search.candidates.len();
        for &method in self.overloads(class, name).iter() {
            let is_of_arrays = site.class().is_none() && name == sym!("clone");
            if !is_of_arrays
                && !table.is_accessible(self.environment.class, through.unwrap_or(class), method.owner, method.flags)
            {
                continue;
            }
            let candidate = Candidate { method, site: site.clone() };
            let is_same = |other: &&mut Candidate| table.same_erasures(&other.method.parameters, &method.parameters);
            match search.candidates[..earlier].iter_mut().find(is_same) {
                Some(other) if std::ptr::eq(table.preferred(&[other.method, method]), method) => *other = candidate,
                Some(_) => {}
                None => search.candidates.push(candidate),
            }
        }
    }

    /// The methods `name` of a `site`, which is the type of the expression `target`.
    pub(super) fn members(&mut self, site: Type, name: Symbol, target: Option<ExprId>) -> Search<'t> {
        let on_super = target.filter(|&target| matches!(self.bodies[target], Expr::Super { .. }));
        let through = on_super.and_then(|target| self.found[target].this());
        let views = self.solver.views(&site);
        let mut search = Search::empty(site, views.is_empty());
        views.iter().for_each(|view| self.add_members(&mut search, view, name, through));
        search
    }

    /// The methods that a simple name means, and the class whose current instance they would be called on.
    pub(super) fn methods_in_scope(&mut self, name: Symbol) -> (Search<'t>, Option<ClassId>) {
        let table = self.table;
        let classes =
            self.in_scope().filter_map(|entry| if let Entry::Class(class) = entry { Some(class) } else { None });
        let mut unseen = None;
        for class in classes.collect::<SmallVec<[ClassId; 4]>>() {
            if !self.overloads(class, name).is_empty() {
                return (self.members(table.own_type(class), name, None), Some(class));
            }
            unseen = unseen.or(table.ancestry(class).is_incomplete.then_some(class));
        }
        let mut search = Search::empty(Type::Unknown, false);
        for is_on_demand in [false, true] {
            for class in table.static_imports(self.input, name, is_on_demand) {
                self.add_members(&mut search, &Type::plain(class), name, None);
                search.candidates.retain(|candidate| candidate.method.is_static());
                if !is_on_demand {
                    (search.site, search.imported_by_name) = (Type::plain(class), search.candidates.len());
                }
            }
            if search.is_incomplete {
                break;
            }
        }
        match unseen.filter(|_| search.candidates.is_empty() && search.site == Type::Unknown) {
            Some(class) => (Search::empty(table.own_type(class), true), Some(class)),
            None => (search, None),
        }
    }

    /// `is_for_subclass` says that protected constructors may be used.
    pub(super) fn constructors(&mut self, site: Type, is_diamond: bool, is_for_subclass: bool) -> Search<'t> {
        let (table, from) = (self.table, self.environment.class);
        let Some(class) = site.class().filter(|&class| !table.is_missing(class)) else {
            return Search::empty(site.clone(), !matches!(site, Type::Array(_)));
        };
        self.consulted.note(class);
        let is_accessible = |method: &&Method| match method.flags.has(Flags::PROTECTED) {
            true => is_for_subclass || table.shape(from).package == table.shape(class).package,
            false => table.is_accessible(from, class, class, method.flags),
        };
        let accessible = table.members(class).methods_named(sym!("<init>")).filter(is_accessible);
        let candidates = accessible.map(|method| Candidate { method, site: site.clone() }).collect();
        Search { candidates, is_diamond, ..Search::empty(site, false) }
    }

    /// A missing supertype may override a method of `Object`.
    pub(super) fn may_be_hidden(&self, search: &Search, method: &Method) -> bool {
        search.is_incomplete && method.owner == self.table.known.object && !method.flags.has(Flags::FINAL)
    }

    /// The types of a candidate's parameters and of its result, with fresh variables for what is to be inferred.
    pub(super) fn instantiate(&mut self, search: &Search, candidate: &Candidate) -> (Vec<Type>, Type) {
        self.instantiate_with(search, candidate, &search.type_arguments)
    }

    pub(super) fn instantiate_with(
        &mut self,
        search: &Search,
        candidate: &Candidate,
        written: &[Type],
    ) -> (Vec<Type>, Type) {
        let (table, method) = (self.table, candidate.method);
        let owner = table.shape(method.owner);
        let mut variables: SmallVec<[_; 4]> = method.variables.iter().copied().collect();
        let written = if written.len() == variables.len() { written } else { &[] };
        let mut view = match method.is_static() || owner.parameters.is_empty() {
            true => None,
            false => table.as_super(&candidate.site, method.owner),
        };
        variables.extend(owner.own_parameters().iter().copied().filter(|_| search.is_diamond));
        let fresh = (written.len()..variables.len()).map(|_| self.solver.fresh());
        let values: SmallVec<[Type; 4]> = written.iter().cloned().chain(fresh).collect();
        if search.is_diamond && !owner.parameters.is_empty() {
            let inherited = candidate.site.arguments().iter().cloned().chain(std::iter::repeat(Type::Unknown));
            let own = values[method.variables.len()..].iter().cloned();
            view =
                Some(Type::Class(method.owner, Some(inherited.take(owner.inherited_parameters).chain(own).collect())));
        }
        let is_raw = view.as_ref().is_some_and(|view| table.is_raw(view));
        let seen = |declared: &Type| {
            let ty = if is_raw { declared.clone() } else { declared.substitute(&variables, &values) };
            view.as_ref().map_or_else(|| ty.clone(), |view| table.seen_from(view, &ty))
        };
        for (&variable, value) in variables.iter().zip(&values).skip(written.len()).filter(|_| !is_raw) {
            self.solver.is_subtype(value, &seen(&table.bound(variable)));
        }
        let result = match method.is_constructor() {
            true => view.clone().unwrap_or_else(|| search.site.clone()),
            false => seen(&method.result),
        };
        (method.parameters.iter().map(seen).collect(), result)
    }

    /// The results that the language gives `getClass` and an array's `clone`.
    pub(super) fn special_result(&self, method: &Method, receiver: &Type) -> Option<Type> {
        let table = self.table;
        match receiver {
            _ if method.owner != table.known.object => None,
            Type::Array(_) if method.name == sym!("clone") => Some(receiver.clone()),
            _ if method.name == sym!("getClass") => {
                Some(Type::Class(table.known.class, Some([Type::Extends(table.erasure(receiver).into())].into())))
            }
            _ => None,
        }
    }
}
