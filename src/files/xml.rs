//! An XML document as a tree. Entities are never fetched or expanded.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

#[derive(Default)]
pub struct Element {
    /// Without its prefix.
    pub name: String,
    /// Of its `<` in the document.
    pub offset: usize,
    pub children: Vec<Element>,
    attributes: Vec<(String, String)>,
    text: String,
}

impl Element {
    /// The root of a document whose elements nest up to `depth_limit` deep, or an offset and what is wrong there.
    pub fn parse(text: &str, depth_limit: usize) -> Result<Self, (usize, String)> {
        let (mut reader, mut open) = (Reader::from_str(text), vec![Self::default()]);
        reader.config_mut().expand_empty_elements = true;
        loop {
            let (offset, depth) = (reader.buffer_position() as usize, open.len() - 1);
            let at = |cause: &dyn ToString| (offset, cause.to_string());
            match reader.read_event().map_err(|error| at(&error))? {
                Event::Start(_) if depth > depth_limit => {
                    return Err(at(&format!("its elements are nested deeper than the limit of {depth_limit}")));
                }
                Event::Start(tag) => open.push(Self::new(&tag, offset).map_err(|error| at(&error))?),
                Event::End(_) => {
                    let closed = open.remove(depth);
                    open[depth - 1].children.push(closed);
                }
                Event::Text(text) => open[depth].text += &text,
                Event::CData(text) => open[depth].text += &text,
                Event::GeneralRef(name) => {
                    open[depth].text += &unescape(&format!("&{};", &*name)).map_err(|it| at(&it))?
                }
                Event::DocType(declarations) if declarations.contains("<!ENTITY") => {
                    return Err(at(&"it declares XML entities, which are not expanded"));
                }
                Event::Eof if depth > 0 => {
                    return Err((open[depth].offset, format!("`<{}>` is never closed", open[depth].name)));
                }
                Event::Eof if open[0].children.len() == 1 && open[0].text().is_none() => {
                    return Ok(open[0].children.remove(0));
                }
                Event::Eof => return Err(at(&"a document is one root element")),
                _ => {}
            }
        }
    }

    fn new(tag: &BytesStart, offset: usize) -> quick_xml::Result<Self> {
        let mut element = Self { name: tag.local_name().into_inner().into(), offset, ..Self::default() };
        for attribute in tag.attributes() {
            let attribute = attribute?;
            element
                .attributes
                .push((attribute.key.0.into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into()));
        }
        Ok(element)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    }

    /// Its own text, trimmed; none if that is blank.
    pub fn text(&self) -> Option<&str> {
        Some(self.text.trim()).filter(|text| !text.is_empty())
    }

    /// Itself and all below it, in the order of the document.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|element| pending.extend(element.children.iter().rev())))
    }
}
