//! The `Module` attribute (JVMS 4.7.25).

use super::model::Module;
use super::pool::{Cursor, Parsed, Pool, malformed};
use crate::symbol::Symbol;

const REQUIRES_TRANSITIVE: u16 = 0x20;

impl Module {
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let raw = noak::reader::Class::new(bytes)?;
        let pool = Pool::new(raw.pool(), bytes)?;
        let Some(mut module) = pool.attributes(raw.attributes())?.get("Module") else {
            return malformed("it describes no module");
        };
        let name = pool.class(module.u16()?)?;
        module.take(4)?;
        let requires = module.list(|row| {
            let (required, flags, _version) = (pool.class(row.u16()?)?, row.u16()?, row.u16()?);
            Ok((flags & REQUIRES_TRANSITIVE != 0).then_some(required))
        })?;
        let exports = module.list(|row| {
            let (package, _flags) = (pool.class(row.u16()?)?, row.u16()?);
            Ok(row.list(|target| target.u16())?.is_empty().then_some(package))
        })?;
        let present = |names: Vec<Option<Symbol>>| names.into_iter().flatten().collect();
        Ok(Self { name, exports: present(exports), requires_transitively: present(requires) })
    }
}

/// The classes in its `uses` and `provides`.
pub fn services(pool: &Pool, mut module: Cursor) -> Parsed<Vec<Symbol>> {
    module.take(6)?;
    module.list(|requires| requires.take(6))?;
    for _exports_and_opens in 0..2 {
        module.list(|row| row.take(4).and_then(|_| row.list(Cursor::u16)))?;
    }
    let mut classes = module.list(Cursor::u16)?;
    classes.extend(module.list(|provides| Ok([vec![provides.u16()?], provides.list(Cursor::u16)?].concat()))?.concat());
    classes.into_iter().map(|index| pool.class(index)).collect()
}
