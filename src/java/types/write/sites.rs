//! The rows of sites and blocks, for source and compiled code alike.

use super::{Place, Writer};
use crate::facts::{Node, rows};
use crate::symbol::{Symbol, sym};

/// A method's or field's name in facts; or, if it could not be resolved, its simple name.
pub type Member = Result<Symbol, Symbol>;

impl Writer<'_> {
    pub fn site(&mut self, block: Node) -> Node {
        let site = self.facts.new_node();
        self.facts.add(rows::InBlock { site, block });
        site
    }

    pub fn block(&mut self, parent: Node, kind: Symbol) -> Node {
        let block = self.facts.new_node();
        self.facts.add(rows::Block { block, parent, kind });
        block
    }

    pub fn jump(&mut self, block: Node, kind: Symbol) {
        let site = self.site(block);
        self.facts.add(rows::Jump { site, kind });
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
