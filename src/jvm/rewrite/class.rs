//! Copying a class file with other method bodies and more constants.

use noak::reader::cpool::Item;
use rustc_hash::FxHashMap;

use super::Body;
use crate::classfile::{Access, Attributes, Cursor, Parsed, Pool, malformed};
use crate::symbol::Symbol;

/// What a field or method instruction names.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub owner: Symbol,
    pub owner_index: u16,
    pub name: Symbol,
    pub descriptor: Symbol,
}

/// A class's constant pool, and the constants that are added to it.
pub struct Constants<'p, 'a> {
    pub pool: &'p Pool<'p, 'a>,
    pub version: u16,
    pub this_class: u16,
    count: usize,
    added: Vec<u8>,
    indexes: FxHashMap<Vec<u8>, u16>,
}

impl<'p, 'a> Constants<'p, 'a> {
    pub(super) fn new(pool: &'p Pool<'p, 'a>, bytes: &[u8], this_class: u16, count: usize) -> Self {
        let version = u16::from_be_bytes([bytes[6], bytes[7]]);
        Self { pool, version, this_class, count, added: Vec::new(), indexes: FxHashMap::default() }
    }

    /// The class file up to the end of its constants, the added ones included.
    pub(super) fn head(&self, bytes: &[u8], pool_end: usize) -> Parsed<Vec<u8>> {
        let Ok(count) = u16::try_from(self.count) else { return malformed("it would have too many constants") };
        Ok([&bytes[..8], &count.to_be_bytes(), &bytes[10..pool_end], &self.added].concat())
    }

    /// A method handle for a method of this class.
    pub(super) fn own_handle(&mut self, kind: u8, is_interface: bool, name: &str, descriptor: &str) -> u16 {
        let (owner, name, descriptor) = (self.this_class, self.text(name), self.text(descriptor));
        let pair = self.add(&[&[12], &name.to_be_bytes(), &descriptor.to_be_bytes()]);
        let method = self.add(&[&[10 + u8::from(is_interface)], &owner.to_be_bytes(), &pair.to_be_bytes()]);
        self.add(&[&[15, kind], &method.to_be_bytes()])
    }

    /// An index beyond the limit wraps, and [`rewrite_class`] then refuses the class.
    fn add(&mut self, parts: &[&[u8]]) -> u16 {
        *self.indexes.entry(parts.concat()).or_insert_with_key(|entry| {
            self.added.extend_from_slice(entry);
            self.count += 1;
            (self.count - 1) as u16
        })
    }

    /// For text without NUL or characters beyond the basic plane, where modified UTF-8 is UTF-8.
    pub fn text(&mut self, text: &str) -> u16 {
        self.add(&[&[1], &(text.len() as u16).to_be_bytes(), text.as_bytes()])
    }

    pub fn integer(&mut self, number: i32) -> u16 {
        self.add(&[&[3], &number.to_be_bytes()])
    }

    /// For text as [`Self::text`] takes it.
    pub fn string(&mut self, text: &str) -> u16 {
        let text = self.text(text);
        self.add(&[&[8], &text.to_be_bytes()])
    }

    /// By its internal name, or an array's descriptor.
    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(&[&[7], &name.to_be_bytes()])
    }

    /// A field or a class's method, as its descriptor tells.
    pub fn reference(&mut self, owner: &str, name: &str, descriptor: &str) -> u16 {
        let (owner, pair) = (self.class(owner), self.name_and_type(name, descriptor));
        self.add(&[&[if descriptor.starts_with('(') { 10 } else { 9 }], &owner.to_be_bytes(), &pair.to_be_bytes()])
    }

    pub fn name_and_type(&mut self, name: &str, descriptor: &str) -> u16 {
        let (name, descriptor) = (self.text(name), self.text(descriptor));
        self.add(&[&[12], &name.to_be_bytes(), &descriptor.to_be_bytes()])
    }

    pub fn member(&self, index: u16) -> Parsed<Member> {
        let (owner, pair) = match self.pool.item(index)? {
            Item::FieldRef(field) => (field.class, field.name_and_type),
            Item::MethodRef(method) => (method.class, method.name_and_type),
            Item::InterfaceMethodRef(method) => (method.class, method.name_and_type),
            _ => return malformed("a constant is not the member that it should be"),
        };
        let (name, descriptor) = self.pool.name_and_type(pair.as_u16())?;
        Ok(Member { owner: self.pool.class(owner.as_u16())?, owner_index: owner.as_u16(), name, descriptor })
    }
}

pub struct MethodInfo<'a> {
    pub access: Access,
    pub name: Symbol,
    pub descriptor: Symbol,
    pub body: Option<Body<'a>>,
    /// Where its `Code` attribute's length and content are.
    code_range: std::ops::Range<usize>,
}

/// Where each constant starts in the file, by its index, and where the pool ends. An index with no constant has 0.
pub fn constant_offsets(bytes: &[u8]) -> Parsed<(Vec<usize>, usize)> {
    let mut cursor = Cursor(bytes);
    cursor.take(8)?;
    let (count, mut offsets) = (usize::from(cursor.u16()?), vec![0]);
    while offsets.len() < count {
        offsets.push(bytes.len() - cursor.0.len());
        let tag = cursor.u8()?;
        let length = match tag {
            1 => cursor.u16()?.into(),
            5 | 6 => 8,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            _ => 4,
        };
        cursor.take(length)?;
        offsets.extend(matches!(tag, 5 | 6).then_some(0));
    }
    Ok((offsets, bytes.len() - cursor.0.len()))
}

/// Where each method starts in a file whose pool ends at `pool_end`, and the place of their table with its count.
pub fn method_offsets(bytes: &[u8], pool_end: usize) -> Parsed<(Vec<usize>, std::ops::Range<usize>)> {
    let offset = |cursor: &Cursor| bytes.len() - cursor.0.len();
    let attribute = |cursor: &mut Cursor| {
        cursor.u16().and_then(|_| cursor.u32()).and_then(|size| cursor.take(size as usize).map(drop))
    };
    let member = |cursor: &mut Cursor| {
        let start = offset(cursor);
        cursor.take(6).and_then(|_| cursor.list(attribute)).map(|_| start)
    };
    let mut cursor = Cursor(&bytes[pool_end..]);
    cursor.take(6).and_then(|_| cursor.list(Cursor::u16)).and_then(|_interfaces| cursor.list(member))?;
    let (start, methods) = (offset(&cursor), cursor.list(member)?);
    Ok((methods, start..offset(&cursor)))
}

/// Gives each method, in order, the content of a new `Code` attribute, or none to leave it as it is.
type Edit<'e> = dyn FnMut(&mut Constants, &[MethodInfo], &Attributes) -> Parsed<Vec<Option<Vec<u8>>>> + 'e;

pub fn rewrite_class(bytes: &[u8], edit: &mut Edit) -> Parsed<Vec<u8>> {
    let raw = noak::reader::Class::new(bytes)?;
    let pool = Pool::new(raw.pool(), bytes)?;
    let (count, pool_end) = constant_offsets(bytes).map(|(offsets, end)| (offsets.len(), end))?;
    let mut methods = Vec::new();
    for method in raw.methods() {
        let method = method?;
        let attributes = pool.attributes(method.attributes())?;
        let code = attributes.get("Code");
        let start = code.map_or(4, |code| code.0.as_ptr().addr() - bytes.as_ptr().addr());
        methods.push(MethodInfo {
            access: Access(method.access_flags().bits() | attributes.get("Synthetic").map_or(0, |_| Access::SYNTHETIC)),
            name: pool.symbol(method.name().as_u16())?,
            descriptor: pool.symbol(method.descriptor().as_u16())?,
            body: code.map(|code| Body::read(&pool, code)).transpose()?,
            code_range: start - 4..start + code.map_or(0, |code| code.0.len()),
        });
    }
    let mut constants = Constants::new(&pool, bytes, raw.this_class().as_u16(), count);
    let bodies = edit(&mut constants, &methods, &pool.attributes(raw.attributes())?)?;
    let mut out = constants.head(bytes, pool_end)?;
    let mut copied = pool_end;
    for (method, body) in methods.iter().zip(bodies) {
        let Some(body) = body else { continue };
        out.extend_from_slice(&bytes[copied..method.code_range.start]);
        out.extend((body.len() as u32).to_be_bytes());
        out.extend(body);
        copied = method.code_range.end;
    }
    out.extend_from_slice(&bytes[copied..]);
    Ok(out)
}
