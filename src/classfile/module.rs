//! The `Module` attribute (JVMS 4.7.25).

use super::model::{Module, Requirement, paired};
use super::pool::{Cursor, Parsed, Pool};
use crate::symbol::sym;

const OPEN: u16 = 0x20;
const TRANSITIVE: u16 = 0x20;
const STATIC: u16 = 0x40;

pub fn read(pool: &Pool, mut table: Cursor) -> Parsed<Module> {
    let named = |cursor: &mut Cursor| pool.class(cursor.u16()?);
    let (name, flags, _version) = (named(&mut table)?, table.u16()?, table.u16()?);
    let requires = table.list(|row| {
        let (module, flags, _version) = (named(row)?, row.u16()?, row.u16()?);
        Ok(Requirement { module, is_transitive: flags & TRANSITIVE != 0, is_static: flags & STATIC != 0 })
    })?;
    let package = |row: &mut Cursor| {
        let (package, _flags) = (named(row)?, row.u16()?);
        Ok(paired(package, row.list(named)?))
    };
    let (exports, mut opens) = (table.list(package)?.concat(), table.list(package)?.concat());
    opens.extend((flags & OPEN != 0).then_some([sym!("*"), sym!("")]));
    let uses = table.list(named)?;
    let provides = table.list(|row| Ok(paired(named(row)?, row.list(named)?)))?.concat();
    Ok(Module { name, line: 0, requires, exports, opens, uses, provides })
}
