//! Reading Maven's XML files, within limits.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::conventions::text_of;
use crate::files::xml::Element;

pub type Node<'a> = &'a Element;

const DEPTH_LIMIT: usize = 200;

/// Gives the root element of the file to `with`.
pub fn read<T>(path: &Path, with: impl FnOnce(Node) -> T) -> Result<T, String> {
    parse_text(&text_of(path).ok_or("it cannot be read")?, with)
}

/// The same for an entry of an archive.
pub fn parse<T>(bytes: Vec<u8>, with: impl FnOnce(Node) -> T) -> Result<T, String> {
    parse_text(&crate::files::decode(&bytes, None).map_err(|error| error.to_string())?, with)
}

fn parse_text<T>(text: &str, with: impl FnOnce(Node) -> T) -> Result<T, String> {
    // Maven takes HTML's entities too. They stand in people's names, which do not matter here.
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new("&[0-9A-Za-z]+;").expect("the pattern is valid"));
    let only_xml = |found: &Captures| {
        ["&lt;", "&gt;", "&amp;", "&apos;", "&quot;"].into_iter().find(|own| **own == found[0]).unwrap_or("?")
    };
    let text = ENTITY.replace_all(text, only_xml);
    let line = |offset| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let root =
        Element::parse(&text, DEPTH_LIMIT).map_err(|(offset, cause)| format!("{cause} (line {})", line(offset)))?;
    Ok(with(&root))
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
