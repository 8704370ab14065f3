//! Java's rules of inheritance, access and overloading (JLS 6.6, 8.4.8, 15.11, 15.12), for the generated subset.

use super::program::{Access, Body, Method, Number, Program, Via};

/// What a body's name is bound to, by its place in the program's list.
#[derive(Clone, Copy)]
pub enum Binding {
    Field(usize),
    Method(usize),
}

impl Program {
    /// The class and its superclasses. It never ends in a cyclic hierarchy.
    pub fn ancestors(&self, class: u8) -> impl Iterator<Item = u8> {
        std::iter::successors(Some(class), |&class| self.class(class).superclass)
    }

    pub fn is_acyclic(&self) -> bool {
        self.class_ids().all(|class| self.ancestors(class).nth(self.classes.len()).is_none())
    }

    fn extends(&self, class: u8, ancestor: u8) -> bool {
        self.ancestors(class).any(|class| class == ancestor)
    }

    fn share_package(&self, left: u8, right: u8) -> bool {
        self.class(left).package == self.class(right).package
    }

    /// Whether it overrides directly; through a third method does not count.
    pub fn overrides(&self, method: &Method, other: &Method) -> bool {
        (method.name, method.parameter) == (other.name, other.parameter)
            && method.owner != other.owner
            && self.extends(method.owner, other.owner)
            && (other.access >= Access::Protected
                || other.access == Access::Package && self.share_package(method.owner, other.owner))
    }

    /// No member is declared twice, and no overriding method changes the result or narrows the access.
    pub fn has_sound_members(&self) -> bool {
        let keeps_contract =
            |method: &Method, other: &Method| method.result == other.result && method.access >= other.access;
        self.fields.windows(2).all(|pair| (pair[0].owner, pair[0].name) != (pair[1].owner, pair[1].name))
            && self.methods.windows(2).all(|pair| {
                (pair[0].owner, pair[0].name, pair[0].parameter) != (pair[1].owner, pair[1].name, pair[1].parameter)
            })
            && self.methods.iter().all(|method| {
                self.methods.iter().all(|other| !self.overrides(method, other) || keeps_contract(method, other))
            })
    }

    /// Whether code in `from` may use a member of `owner` through `via`, which leads to the class `site`.
    fn can_use(&self, from: u8, via: Via, site: u8, owner: u8, access: Access) -> bool {
        match access {
            Access::Public => true,
            Access::Private => from == owner && site == owner,
            Access::Protected => {
                self.share_package(from, owner)
                    || self.extends(from, owner) && (via == Via::Super || self.extends(site, from))
            }
            Access::Package => {
                let mut between = self.ancestors(site).take_while(|&class| class != owner);
                self.share_package(from, owner) && between.all(|class| self.share_package(class, owner))
            }
        }
    }

    pub fn binding(&self, from: u8, body: Body) -> Option<Binding> {
        let via = body.via()?;
        let site = match via {
            Via::Plain | Via::This => from,
            Via::Super => self.class(from).superclass?,
            Via::New(class) => class,
        };
        match body {
            Body::Constant => None,
            // The nearest field of the name hides the others, whether or not it can be used.
            Body::Field { name, .. } => {
                let declared = |class| self.fields.iter().position(|field| (field.owner, field.name) == (class, name));
                let index = self.ancestors(site).find_map(declared)?;
                let field = self.fields[index];
                self.can_use(from, via, site, field.owner, field.access).then_some(Binding::Field(index))
            }
            // The most specific parameter comes first, and the nearest method hides those that it overrides.
            Body::Call { name, has_argument, .. } => {
                let parameters = Number::OR_NONE.into_iter().filter(|parameter| parameter.is_some() == has_argument);
                let mut nearest = parameters.filter_map(|parameter| {
                    let declared = |class| {
                        self.methods.iter().position(|it| (it.owner, it.name, it.parameter) == (class, name, parameter))
                    };
                    self.ancestors(site).find_map(declared)
                });
                let is_usable = |&index: &usize| {
                    self.can_use(from, via, site, self.methods[index].owner, self.methods[index].access)
                };
                nearest.find(is_usable).map(Binding::Method)
            }
        }
    }

    /// Every body that compiles in `method`, sorted.
    pub fn bodies_for(&self, method: &Method) -> Vec<Body> {
        let vias = || [Via::Plain, Via::This, Via::Super].into_iter().chain(self.class_ids().map(Via::New));
        let fields = vias().flat_map(|via| (0..self.field_names()).map(move |name| Body::Field { via, name }));
        let calls = vias().flat_map(|via| {
            (0..self.method_names())
                .flat_map(move |name| [false, true].map(|has_argument| Body::Call { via, name, has_argument }))
        });
        let fits = |body: &Body| match self.binding(method.owner, *body) {
            Some(Binding::Field(index)) => self.fields[index].kind <= method.result,
            Some(Binding::Method(index)) => self.methods[index].result <= method.result,
            None => false,
        };
        std::iter::once(Body::Constant).chain(fields.chain(calls).filter(fits)).collect()
    }
}
