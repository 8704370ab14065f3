//! What a `module-info` says.

use super::Writer;
use crate::classfile::Module;
use crate::facts::rows;
use crate::symbol::sym;

impl Writer<'_> {
    pub fn module(&mut self, described: &Module) {
        let (table, input, module) = (self.table, self.input, described.name);
        let (build_module, line) = (table.module_of(input), described.line as i32);
        self.facts.add(rows::JavaModule { module, build_module, file: self.file(), line });
        for it in described.requires.iter().filter(|it| it.module != sym!("java.base")) {
            let modifiers = [(true, sym!("")), (it.is_transitive, sym!("transitive")), (it.is_static, sym!("static"))];
            for (_, modifier) in modifiers.into_iter().filter(|modifier| modifier.0) {
                self.facts.add(rows::ModuleRequire { module, required: it.module, modifier });
            }
        }
        described.exports.iter().for_each(|&[package, to]| self.facts.add(rows::ModuleExport { module, package, to }));
        described.opens.iter().for_each(|&[package, to]| self.facts.add(rows::ModuleOpen { module, package, to }));
        let named = |class| table.declared_name(&table.linked_type(input, class));
        described.uses.iter().for_each(|&service| self.facts.add(rows::ModuleUse { module, service: named(service) }));
        for [service, provider] in described.provides.iter().map(|pair| pair.map(named)) {
            self.facts.add(rows::ServiceProvider { service, provider });
        }
    }
}
