//! The bytes of a trace file, which `docs/trace-format.md` specifies and `jvm/` writes too.

use rustc_hash::FxHashMap;

use super::Origin;
use crate::symbol::Symbol;

/// Starts each run. A file holds one run for each JVM.
pub const MAGIC: &[u8; 7] = b"\x89RCTRC\xff";
pub const VERSION: u8 = 1;
/// A writer ends a chunk once it has this size.
pub const CHUNK_BYTES: usize = 1 << 16;
pub const CHUNK_LIMIT: usize = 16 << 20;
/// Bounds the numbers that index tables, so that a damaged file cannot claim much memory.
pub const POINT_LIMIT: u64 = 1 << 24;

/// What a record starts with. From [`tag::POINTS`] up, it is an event at that point of the code.
pub mod tag {
    pub const SWITCH: u64 = 0;
    pub const RETURN_VOID: u64 = 1;
    pub const RETURN_OBJECT: u64 = 2;
    pub const RETURN_INT: u64 = 3;
    pub const RETURN_BOOL: u64 = 4;
    pub const RETURN_FLOAT: u64 = 5;
    pub const THROW: u64 = 6;
    pub const OBJECT: u64 = 7;
    pub const COLLECT: u64 = 8;
    pub const TEXT: u64 = 9;
    pub const RECLASS: u64 = 10;
    pub const NEXT_ID: u64 = 11;
    pub const THREAD: u64 = 12;
    pub const CLASS: u64 = 13;
    pub const DEFINE: u64 = 14;
    pub const NOTE: u64 = 15;
    pub const POINTS: u64 = 32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The start of a traced method.
    Entry = 0,
    /// The start of a lambda's body, which gives no event of its own.
    Lambda = 1,
    Call = 2,
    Write = 3,
}

/// A place in the code that events come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub role: Role,
    /// The method that is entered or called, or the field. A call of a compiler's accessor has none.
    pub member: Option<Symbol>,
    pub is_public: bool,
    /// Whether there is a receiver, or an object whose field is written.
    pub has_receiver: bool,
    /// A letter for each value: `L` an object or null, `J` an integer, `Z` a boolean, `D` a float.
    pub kinds: Symbol,
    pub field_type: Option<Symbol>,
    pub caller: Option<Symbol>,
    pub line: u32,
    pub marks: Marks,
}

/// What the recorder knows of a point's member. Readers from before these bits pass over them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    /// Of the method's class.
    pub origin: Option<Origin>,
    /// The method is a test.
    pub is_test: bool,
    /// It passes only if it throws.
    pub expects_exception: bool,
    /// A `hashCode` reads the field.
    pub is_hashed: bool,
}

impl Marks {
    fn bits(self) -> u64 {
        let origin = self.origin.map_or(0, |origin| origin as u64 + 1);
        origin | u64::from(self.is_test) << 3 | u64::from(self.is_hashed) << 4 | u64::from(self.expects_exception) << 5
    }

    fn of_bits(bits: u64) -> Self {
        let origin = Origin::ALL.get((bits as usize & 7).wrapping_sub(1)).copied();
        Self { origin, is_test: bits & 8 != 0, is_hashed: bits & 16 != 0, expects_exception: bits & 32 != 0 }
    }

    /// As the text forms have them.
    pub fn flags(self) -> impl Iterator<Item = &'static str> {
        let set = [(self.is_test, "test"), (self.expects_exception, "expects-exception"), (self.is_hashed, "hashed")];
        self.origin.map(Origin::name).into_iter().chain(set.into_iter().filter(|flag| flag.0).map(|flag| flag.1))
    }

    pub fn of_flags(flags: &[Symbol]) -> Self {
        let has = |wanted: &str| flags.iter().any(|flag| flag.as_str() == wanted);
        let origin = flags.iter().find_map(|flag| Origin::named(flag.as_str()));
        Self { origin, is_test: has("test"), expects_exception: has("expects-exception"), is_hashed: has("hashed") }
    }
}

/// What is known of a class before it runs, and the next points by number.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub class: Option<Symbol>,
    pub file: Option<Symbol>,
    /// The simple names and types of its instance fields.
    pub fields: Vec<(Symbol, Symbol)>,
    pub first_point: u32,
    pub points: Vec<Point>,
}

impl Definition {
    pub fn write(&self, out: &mut Vec<u8>) {
        let mut seen = FxHashMap::default();
        let mut name = |out: &mut Vec<u8>, name: Option<Symbol>| {
            let Some(name) = name else { return put(out, 0) };
            let fresh = seen.len() as u64 + 1;
            let number = *seen.entry(name).or_insert(fresh);
            put(out, number);
            if number == fresh {
                put_text(out, name.as_str());
            }
        };
        put(out, tag::DEFINE);
        name(out, self.class);
        name(out, self.file);
        put(out, self.fields.len() as u64);
        for &(field, type_name) in &self.fields {
            name(out, Some(field));
            name(out, Some(type_name));
        }
        put(out, self.first_point.into());
        put(out, self.points.len() as u64);
        for point in &self.points {
            let flags = point.role as u64 | u64::from(point.has_receiver) << 2 | u64::from(point.is_public) << 3;
            put(out, flags | point.marks.bits() << 4);
            for part in [point.member, Some(point.kinds), point.field_type, point.caller] {
                name(out, part);
            }
            put(out, point.line.into());
        }
    }

    /// Reads what follows the tag.
    pub fn read(input: &mut Input) -> Result<Self, Damage> {
        let mut seen: Vec<Symbol> = Vec::new();
        let mut name = |input: &mut Input| -> Result<Option<Symbol>, Damage> {
            let Some(number) = (input.number()? as usize).checked_sub(1) else { return Ok(None) };
            if number == seen.len() {
                seen.push(Symbol::intern(&input.text()?));
            }
            seen.get(number).copied().map(Some).ok_or(Damage::Bad("a name is used before it is given"))
        };
        const MISSING: Damage = Damage::Bad("a definition lacks a name");
        let mut definition = Self { class: name(input)?, file: name(input)?, ..Self::default() };
        for _ in 0..input.number()? {
            definition.fields.push((name(input)?.ok_or(MISSING)?, name(input)?.ok_or(MISSING)?));
        }
        let (first, count) = (input.number()?, input.number()?);
        if first.saturating_add(count) > POINT_LIMIT {
            return Err(Damage::Bad("it has more than 16,777,216 points"));
        }
        definition.first_point = first as u32;
        for _ in 0..count {
            let flags = input.number()?;
            definition.points.push(Point {
                role: [Role::Entry, Role::Lambda, Role::Call, Role::Write][flags as usize & 3],
                has_receiver: flags & 4 != 0,
                is_public: flags & 8 != 0,
                member: name(input)?,
                kinds: name(input)?.ok_or(MISSING)?,
                field_type: name(input)?,
                caller: name(input)?,
                line: input.number()? as u32,
                marks: Marks::of_bits(flags >> 4),
            });
        }
        Ok(definition)
    }
}

pub fn put(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub fn put_signed(out: &mut Vec<u8>, number: i64) {
    put(out, (number << 1 ^ number >> 63) as u64);
}

pub fn put_text(out: &mut Vec<u8>, text: &str) {
    put(out, text.len() as u64);
    out.extend_from_slice(text.as_bytes());
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    /// The bytes end inside a record.
    Short,
    Bad(&'static str),
}

/// The records of one chunk, and how far they have been read.
#[derive(Default)]
pub struct Input {
    pub bytes: Vec<u8>,
    pub at: usize,
}

impl Input {
    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.at >= self.bytes.len()
    }

    #[inline(always)]
    pub fn number(&mut self) -> Result<u64, Damage> {
        // Without a branch on the length, which is as good as random.
        if let Some(&word) = self.bytes.get(self.at..).and_then(|rest| rest.first_chunk()) {
            let word = u32::from_le_bytes(word);
            let ends = !word & 0x8080_8080;
            if ends != 0 {
                self.at += ends.trailing_zeros() as usize / 8 + 1;
                let word = word & (ends ^ (ends - 1));
                return Ok((word & 0x7f | word >> 1 & 0x3f80 | word >> 2 & 0x1f_c000 | word >> 3 & 0xfe0_0000).into());
            }
        }
        self.long_number()
    }

    fn long_number(&mut self) -> Result<u64, Damage> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *self.bytes.get(self.at).ok_or(Damage::Short)?;
            self.at += 1;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Damage::Bad("a number is too long"))
    }

    #[inline]
    pub fn signed(&mut self) -> Result<i64, Damage> {
        self.number().map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }

    pub fn text(&mut self) -> Result<String, Damage> {
        let length = self.number()? as usize;
        let bytes = self.bytes[self.at..].get(..length).ok_or(Damage::Short)?;
        self.at += length;
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}
