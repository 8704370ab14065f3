//! The `Module` attribute (JVMS 4.7.25).

use super::model::Module;
use super::pool::{Cursor, Parsed, Pool};

const REQUIRES_TRANSITIVE: u16 = 0x20;

pub fn read(pool: &Pool, mut table: Cursor) -> Parsed<Module> {
    let name = |cursor: &mut Cursor| pool.class(cursor.u16()?);
    let mut module = Module { name: name(&mut table)?, ..Module::default() };
    table.take(4)?;
    let requires = table.list(|row| Ok((name(row)?, row.u16()?, row.u16()?)))?;
    module.requires_transitively =
        requires.iter().filter(|it| it.1 & REQUIRES_TRANSITIVE != 0).map(|it| it.0).collect();
    let mut packages = || table.list(|row| Ok((name(row)?, row.u16()?, row.list(Cursor::u16)?)));
    let (exports, _opens) = (packages()?, packages()?);
    module.exports = exports.iter().filter(|it| it.2.is_empty()).map(|it| it.0).collect();
    module.services = table.list(name)?;
    module.services.extend(table.list(|row| Ok([vec![name(row)?], row.list(name)?].concat()))?.concat());
    Ok(module)
}
