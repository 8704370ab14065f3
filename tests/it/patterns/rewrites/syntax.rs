//! Enough of a Java syntax tree to rewrite small programs.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

pub struct Program<'a> {
    text: &'a str,
    tree: Tree,
}

/// Texts to put in the place of ranges that do not overlap.
pub type Edits = Vec<(Range<usize>, String)>;

pub fn descendants(node: Node) -> Vec<Node> {
    let below = node.named_children(&mut node.walk()).flat_map(descendants).collect::<Vec<_>>();
    [vec![node], below].concat()
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

pub fn enclosing<'t>(node: Node<'t>, kinds: &[&str]) -> Option<Node<'t>> {
    std::iter::successors(node.parent(), Node::parent).find(|outer| kinds.contains(&outer.kind()))
}

pub fn is_field_of(node: Node, name: &str) -> bool {
    node.parent().and_then(|parent| parent.child_by_field_name(name)) == Some(node)
}

pub fn after(node: Node) -> Range<usize> {
    node.end_byte()..node.end_byte()
}

impl<'a> Program<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into()).unwrap();
        let tree = parser.parse(text, None).unwrap();
        assert!(!tree.root_node().has_error(), "a rewrite broke the syntax of\n{text}");
        Self { text, tree }
    }

    pub fn all(&self, kind: &str) -> Vec<Node<'_>> {
        descendants(self.tree.root_node()).into_iter().filter(|node| node.kind() == kind).collect()
    }

    pub fn text(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    /// The text of the child in this field of the grammar; empty if there is none.
    pub fn part(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    /// The text of the child of this kind; empty if there is none.
    pub fn child(&self, node: Node, kind: &str) -> &'a str {
        children(node).into_iter().find(|child| child.kind() == kind).map_or("", |child| self.text(child))
    }

    pub fn is(&self, declaration: Node, modifier: &str) -> bool {
        self.child(declaration, "modifiers").split_whitespace().any(|word| word == modifier)
    }

    pub fn parameter_names(&self, method: Node) -> Vec<&'a str> {
        children(method.child_by_field_name("parameters").unwrap()).iter().map(|it| self.part(*it, "name")).collect()
    }

    /// Whether `scope` declares a parameter or a variable of this name.
    pub fn declares(&self, scope: Node, name: &str) -> bool {
        let is_variable = |node: &Node| match node.parent().unwrap().kind() {
            "lambda_expression" => is_field_of(*node, "parameters"),
            "inferred_parameters" | "type_pattern" => true,
            "method_invocation" | "method_declaration" => false,
            _ => is_field_of(*node, "name"),
        };
        descendants(scope)
            .iter()
            .filter(|node| node.kind() == "identifier" && self.text(**node) == name)
            .any(is_variable)
    }

    /// The declared type of the variable, parameter or field that `name` means at `place`.
    pub fn type_of(&self, place: Node, name: &str) -> Option<&'a str> {
        let declared = |node: Node| {
            let own = node.child_by_field_name("declarator").unwrap_or(node);
            let is_variable = !matches!(node.kind(), "method_declaration" | "method_invocation");
            (is_variable && self.part(own, "name") == name).then(|| self.part(node, "type")).filter(|it| !it.is_empty())
        };
        let method = enclosing(place, &["method_declaration", "constructor_declaration"])?;
        let fields = children(enclosing(method, &["class_body"]).unwrap_or(method));
        descendants(method).into_iter().chain(fields).find_map(declared)
    }

    pub fn apply(&self, mut edits: Edits) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut result, mut done) = (String::new(), 0);
        for (range, text) in edits {
            result.extend([&self.text[done..range.start], &text]);
            done = range.end;
        }
        result + &self.text[done..]
    }
}
