//! The rows of sites and blocks, for source and compiled code alike.

use super::super::ty::Type;
use super::{Place, Writer};
use crate::facts::{Node, rows};
use crate::java::values::Link;
use crate::symbol::{Symbol, sym};

/// A method's or field's name in facts; or, if it could not be resolved, its simple name.
pub type Member = Result<Symbol, Symbol>;

impl Writer<'_> {
    pub fn site(&mut self, block: Node) -> Node {
        let site = self.facts.new_node();
        self.facts.add(rows::InBlock { site, block });
        site
    }

    pub fn locate(&mut self, place: Place, node: Node) {
        self.facts.add(rows::NodeLocation { node, method: place.entity, file: self.file(), line: place.line as i32 });
    }

    /// A new value or block.
    pub fn node(&mut self, place: Place) -> Node {
        let node = self.facts.new_node();
        self.locate(place, node);
        node
    }

    pub fn block(&mut self, place: Place, parent: Node, kind: Symbol) -> Node {
        let block = self.node(place);
        self.facts.add(rows::Block { block, parent, kind });
        block
    }

    pub fn jump(&mut self, place: Place, block: Node, kind: Symbol) {
        let site = self.site(block);
        self.locate(place, site);
        self.facts.add(rows::Jump { site, kind });
    }

    pub fn literal(&mut self, value: Node, kind: Symbol, text: Option<Symbol>) {
        self.facts.add(rows::Literal { value, kind });
        text.into_iter().for_each(|text| self.facts.add(rows::LiteralValue { value, text }));
    }

    /// The link for its receiver, whose static type is `ty`.
    pub fn implicit_call<V>(&mut self, line: u32, kind: Symbol, ty: &Type) -> Link<V> {
        let (class, file, site) = (self.table.declared_name(ty), self.file(), self.facts.new_node());
        Link::ImplicitCall { kind, class, file, line: line as i32, site }
    }

    pub(super) fn unresolved(&mut self, Place { entity, line }: Place, kind: Symbol, name: Symbol, site: Node) {
        self.facts.add(rows::Unresolved { entity, kind, name, file: self.file(), line: line as i32, site });
    }

    /// `receiver` is the receiver's static type.
    pub fn call(&mut self, place: Place, site: Node, callee: Member, kind: Symbol, receiver: Option<Symbol>) {
        let (caller, file, line) = (place.entity, self.file(), place.line as i32);
        match callee {
            Ok(callee) => self.facts.add(rows::CallSite { caller, callee, file, line, site }),
            Err(name) => self.unresolved(place, sym!("call"), name, site),
        }
        self.facts.add(rows::CallKind { site, kind });
        receiver.into_iter().for_each(|class| self.facts.add(rows::ReceiverType { site, class }));
    }

    pub fn access(&mut self, place: Place, block: Node, field: Member, is_write: bool) -> Node {
        let (method, file, line, site) = (place.entity, self.file(), place.line as i32, self.site(block));
        match field {
            Ok(field) if is_write => self.facts.add(rows::FieldWrite { method, field, file, line, site }),
            Ok(field) => self.facts.add(rows::FieldRead { method, field, file, line, site }),
            Err(name) => self.unresolved(place, sym!("field"), name, site),
        }
        site
    }

    /// Says which interface and method the lambda or reference `value` implements, and gives its parameters.
    pub fn lambda(&mut self, place: Place, value: Node, target: Option<(Symbol, Symbol)>, count: usize) -> Vec<Node> {
        if let Some((interface, implemented)) = target {
            let (method, file, line) = (place.entity, self.file(), place.line as i32);
            self.facts.add(rows::Lambda { method, interface, implemented, file, line, value });
        }
        let parameter = |index| {
            let parameter = self.facts.new_node();
            self.facts.add(rows::LambdaParameter { value: parameter, lambda: value, index });
            parameter
        };
        (0..count as i32).map(parameter).collect()
    }
}
