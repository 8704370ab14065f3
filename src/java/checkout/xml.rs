//! Reading Maven's XML files, within limits.

use std::path::Path;

use regex::Captures;

use super::conventions::text_of;
use crate::files::xml::Element;

pub type Node<'a> = &'a Element;

const DEPTH_LIMIT: usize = 200;

pattern!(ENTITY, "&[0-9A-Za-z]+;");

/// The root element of a file.
pub fn read(path: &Path) -> Result<Element, String> {
    parse(&text_of(path).ok_or("it cannot be read")?)
}

pub fn parse(text: &str) -> Result<Element, String> {
    // Maven takes HTML's entities too. They stand in people's names, which do not matter here.
    let only_xml = |found: &Captures| {
        ["&lt;", "&gt;", "&amp;", "&apos;", "&quot;"].into_iter().find(|own| **own == found[0]).unwrap_or("?")
    };
    let text = ENTITY.replace_all(text, only_xml);
    let line = |offset| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    Element::parse(&text, DEPTH_LIMIT).map_err(|(offset, cause)| format!("{cause} (line {})", line(offset)))
}

pub fn child<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.children.iter().find(|child| child.name == name)
}

/// The elements inside the child `name`.
pub fn children<'a>(node: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    child(node, name).into_iter().flat_map(|list| &list.children)
}

pub fn text_in(node: Node, name: &str) -> String {
    child(node, name).and_then(|child| child.text()).unwrap_or_default().to_owned()
}
