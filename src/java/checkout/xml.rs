//! Reading Maven's XML files, within limits.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use roxmltree::{Document, Node, ParsingOptions};

const DEPTH_LIMIT: usize = 200;

/// Gives the root element of the file to `with`.
pub fn read<T>(path: &Path, with: impl FnOnce(Node) -> T) -> Result<T, String> {
    parse_text(&super::text_of(path).ok_or("it cannot be read")?, with)
}

/// The same for an entry of an archive.
pub fn parse<T>(bytes: Vec<u8>, with: impl FnOnce(Node) -> T) -> Result<T, String> {
    parse_text(&crate::files::decode(&bytes, None).map_err(|error| error.to_string())?, with)
}

fn parse_text<T>(text: &str, with: impl FnOnce(Node) -> T) -> Result<T, String> {
    if text.contains("<!ENTITY") {
        return Err("it declares XML entities, which are not expanded".to_owned());
    }
    if nesting_of(text) > DEPTH_LIMIT {
        return Err(format!("its elements are nested deeper than the limit of {DEPTH_LIMIT}"));
    }
    // Maven takes HTML's entities too. They stand in people's names, which do not matter here.
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new("&[0-9A-Za-z]+;").expect("the pattern is valid"));
    let only_xml = |found: &Captures| {
        ["&lt;", "&gt;", "&amp;", "&apos;", "&quot;"].into_iter().find(|own| **own == found[0]).unwrap_or("?")
    };
    let text = ENTITY.replace_all(text.trim_start(), only_xml);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Ok(with(Document::parse_with_options(&text, options).map_err(|error| error.to_string())?.root_element()))
}

/// The XML parser recurses, so depth is measured first.
fn nesting_of(text: &str) -> usize {
    let mut reader = quick_xml::Reader::from_str(text);
    let (mut depth, mut deepest) = (0usize, 0);
    loop {
        match reader.read_event() {
            Ok(quick_xml::events::Event::Start(_)) => depth += 1,
            Ok(quick_xml::events::Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(quick_xml::events::Event::Eof) | Err(_) => return deepest,
            Ok(_) => {}
        }
        deepest = deepest.max(depth);
    }
}

pub fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// The elements inside the child `name`.
pub fn children<'a, 'i>(node: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> + use<'a, 'i> {
    child(node, name).into_iter().flat_map(|list| list.children()).filter(Node::is_element)
}

pub fn text_in(node: Node, name: &str) -> String {
    child(node, name).and_then(|child| child.text()).unwrap_or_default().trim().to_owned()
}
