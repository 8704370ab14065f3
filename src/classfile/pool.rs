//! The constant pool as symbols, and a cursor over the bytes of attributes.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use noak::reader::cpool::{self, ConstantPool, Index, Item};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::signature;
use crate::symbol::Symbol;

/// Why some bytes are not a class file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed(pub Cow<'static, str>);

pub type Parsed<T> = Result<T, Malformed>;

pub fn malformed<T>(cause: &'static str) -> Parsed<T> {
    Err(Malformed(cause.into()))
}

impl From<noak::error::DecodeError> for Malformed {
    fn from(error: noak::error::DecodeError) -> Self {
        Self(error.to_string().into())
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it is not a valid class file: {}", self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, count: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..count).map_or_else(|| malformed("an attribute ends early"), Ok)
    }

    pub fn u8(&mut self) -> Parsed<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn u16(&mut self) -> Parsed<u16> {
        self.take(2).map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]))
    }

    pub fn u32(&mut self) -> Parsed<u32> {
        self.take(4).map(|bytes| u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    /// A table that starts with its length.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }
}

/// The attributes of a class, field, method or body.
pub struct Attributes<'a>(SmallVec<[(&'a [u8], &'a [u8]); 6]>);

impl<'a> Attributes<'a> {
    pub fn all(&self, name: &str) -> impl Iterator<Item = Cursor<'a>> {
        self.0.iter().filter(move |entry| entry.0 == name.as_bytes()).map(|entry| Cursor(entry.1))
    }

    pub fn get(&self, name: &str) -> Option<Cursor<'a>> {
        self.all(name).next()
    }
}

pub struct Pool<'p, 'a> {
    items: &'p ConstantPool<'a>,
    /// The symbols of the texts and classes that have been asked for, by index.
    symbols: Vec<Cell<Option<Symbol>>>,
}

impl<'p, 'a> Pool<'p, 'a> {
    pub fn new(items: &'p ConstantPool<'a>, bytes: &[u8]) -> Parsed<Self> {
        let count = Cursor(bytes.get(8..).unwrap_or_default()).u16()?;
        Ok(Self { items, symbols: vec![Cell::new(None); count.into()] })
    }

    pub fn item(&self, index: u16) -> Parsed<&'p Item<'a>> {
        Ok(self.items.get(Index::<Item>::new(index)?)?)
    }

    pub fn text(&self, index: u16) -> Parsed<Cow<'a, str>> {
        let content = self.items.get(Index::<cpool::Utf8>::new(index)?)?.content;
        Ok(content.to_str().map_or_else(|| content.chars_lossy().collect(), Cow::Borrowed))
    }

    fn remembered(&self, index: u16, make: impl FnOnce() -> Parsed<Symbol>) -> Parsed<Symbol> {
        let Some(slot) = self.symbols.get(usize::from(index)) else { return malformed("a constant is missing") };
        let symbol = slot.get().map_or_else(make, Ok)?;
        slot.set(Some(symbol));
        Ok(symbol)
    }

    pub fn symbol(&self, index: u16) -> Parsed<Symbol> {
        self.remembered(index, || Ok(Symbol::intern(&self.text(index)?)))
    }

    /// The name of a class, an array type, a package or a module, with dots.
    pub fn class(&self, index: u16) -> Parsed<Symbol> {
        self.remembered(index, || {
            let (Item::Class(cpool::Class { name })
            | Item::Package(cpool::Package { name })
            | Item::Module(cpool::Module { name })) = self.item(index)?
            else {
                return malformed("a constant is not the class that it should be");
            };
            let name = self.text(name.as_u16())?;
            if name.starts_with('[') { signature::erased(&name) } else { Ok(signature::dotted(&name)) }
        })
    }

    /// The indexes of the classes that [`Self::class`] has not been asked for.
    pub fn unread_classes(&self) -> impl Iterator<Item = u16> {
        let classes = self.items.iter_indices().filter(|(_, item)| matches!(item, Item::Class(_)));
        classes.map(|(index, _)| index.as_u16()).filter(|&index| self.symbols[usize::from(index)].get().is_none())
    }

    /// The classes that some descriptor or signature names, with slashes.
    pub fn classes_in_descriptors(&self) -> FxHashSet<&'a [u8]> {
        let texts = self.items.iter().filter_map(|item| match item {
            Item::Utf8(text) => Some(text.content.as_bytes()).filter(|text| text.contains(&b';')),
            _ => None,
        });
        let pieces = texts.flat_map(|text| text.split(|byte| b";<:".contains(byte)));
        pieces.filter_map(|piece| Some(&piece[memchr::memchr(b'L', piece)? + 1..])).collect()
    }

    pub fn name_and_type(&self, index: u16) -> Parsed<(Symbol, Symbol)> {
        let pair = self.items.get(Index::<cpool::NameAndType>::new(index)?)?;
        Ok((self.symbol(pair.name.as_u16())?, self.symbol(pair.descriptor.as_u16())?))
    }

    /// A constant of the type with the descriptor `tag`, as text.
    pub fn constant(&self, index: u16, tag: u8) -> Parsed<Symbol> {
        Ok(Symbol::intern(&match (self.item(index)?, tag) {
            (Item::Integer(number), b'Z') => (number.value != 0).to_string(),
            (Item::Integer(number), b'C') => char::from_u32(number.value as u32).unwrap_or('\u{fffd}').to_string(),
            (Item::Integer(number), _) => number.value.to_string(),
            (Item::Long(number), _) => number.value.to_string(),
            (Item::Float(number), _) => format!("{:?}", number.value),
            (Item::Double(number), _) => format!("{:?}", number.value),
            (Item::String(string), _) => return self.symbol(string.string.as_u16()),
            _ => return self.symbol(index),
        }))
    }

    fn attribute_name(&self, index: Index<cpool::Utf8<'a>>) -> Parsed<&'a [u8]> {
        Ok(self.items.get(index)?.content.as_bytes())
    }

    pub fn attributes(
        &self,
        list: noak::reader::DecodeMany<'a, noak::reader::Attribute<'a>, u16>,
    ) -> Parsed<Attributes<'a>> {
        let named = list.into_iter().map(|attribute| {
            let attribute = attribute?;
            Ok((self.attribute_name(attribute.name())?, attribute.content()))
        });
        named.collect::<Parsed<_>>().map(Attributes)
    }

    /// The attributes inside another attribute.
    pub fn nested_attributes(&self, cursor: &mut Cursor<'a>) -> Parsed<Attributes<'a>> {
        let named = (0..cursor.u16()?).map(|_| {
            let name = self.attribute_name(Index::new(cursor.u16()?)?)?;
            let length = cursor.u32()?;
            Ok((name, cursor.take(length as usize)?))
        });
        named.collect::<Parsed<_>>().map(Attributes)
    }
}

/// The parts of a `Code` attribute.
pub struct CodeAttribute<'a> {
    pub locals: u16,
    pub instructions: &'a [u8],
    /// Eight bytes for each handler.
    pub handlers: &'a [u8],
    pub attributes: Attributes<'a>,
}

impl<'a> CodeAttribute<'a> {
    pub fn read(pool: &Pool<'_, 'a>, mut cursor: Cursor<'a>) -> Parsed<Self> {
        let (_stack, locals, length) = (cursor.u16()?, cursor.u16()?, cursor.u32()?);
        let instructions = cursor.take(length as usize)?;
        let handler_count = usize::from(cursor.u16()?);
        let handlers = cursor.take(handler_count * 8)?;
        Ok(Self { locals, instructions, handlers, attributes: pool.nested_attributes(&mut cursor)? })
    }

    /// Offsets and the lines that start there.
    pub fn lines(&self) -> impl Iterator<Item = (u16, u16)> {
        let entries =
            self.attributes.all("LineNumberTable").flat_map(|table| table.0.get(2..).unwrap_or_default().as_chunks().0);
        entries.map(|&[a, b, c, d]| (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])))
    }
}
