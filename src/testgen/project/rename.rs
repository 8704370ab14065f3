//! Makes the compiled tests of one version use the names of another.

use std::path::Path;
use std::sync::LazyLock;

use noak::reader::cpool::Item;
use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::Suite;
use crate::classfile::{Access, ClassFile, Parsed, erased, method_descriptor, name_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::{class_of, member_name};
use crate::files;
use crate::jvm::method_name;
use crate::jvm::rewrite::{Constants, Member, constant_offsets, method_offsets, rewrite_class};
use crate::symbol::Symbol;
use crate::testgen::subject::Subject;

/// By the names of the facts: what each class and member that has another name or owner is called there.
pub type Renames = FxHashMap<Symbol, Symbol>;

impl Suite {
    /// A copy in `out`. `subject` is the version that the tests were compiled against, with them on its class path.
    pub fn renamed(&self, subject: &Subject, renames: &Renames, out: &Path) -> Result<Self> {
        if renames.is_empty() {
            return Ok(self.clone());
        }
        for path in files::below(&self.classes) {
            let bytes = std::fs::read(&path).map_err(|error| Diagnostic::io("read", &path, error))?;
            let renamed = Renamer { subject, renames }.class(&bytes).unwrap_or(bytes);
            let copy = out.join(path.strip_prefix(&self.classes).unwrap_or(&path));
            let written =
                std::fs::create_dir_all(copy.parent().unwrap_or(out)).and_then(|()| std::fs::write(&copy, renamed));
            written.map_err(|error| Diagnostic::io("write", &copy, error))?;
        }
        Ok(Self { classes: out.to_owned(), ..self.clone() })
    }
}

struct Renamer<'r> {
    subject: &'r Subject,
    renames: &'r Renames,
}

impl Renamer<'_> {
    /// What the member that `used` means, or one that it overrides, is called now.
    fn member(&self, used: Member) -> Option<Symbol> {
        let signature = method_descriptor(used.descriptor.as_str()).ok();
        let parameters: Option<Vec<_>> = signature.map(|it| it.parameters.iter().map(name_of).collect());
        self.subject.ancestry(used.owner).iter().find_map(|class| {
            let name = match &parameters {
                Some(parameters) => method_name(class.name, used.name, parameters),
                None => Symbol::intern(&format!("{}#{}", class.name, used.name)),
            };
            self.renames.get(&name).copied()
        })
    }

    fn type_name(&self, internal: &str) -> String {
        let renamed = Symbol::existing(&internal.replace('/', ".")).and_then(|class| self.renames.get(&class));
        renamed.map_or(internal.to_owned(), |class| class.as_str().replace('.', "/"))
    }

    /// The members first, as they are looked up by the names that their types had.
    fn class(&self, bytes: &[u8]) -> Parsed<Vec<u8>> {
        let (offsets, pool_end) = constant_offsets(bytes)?;
        let class = ClassFile::parse(bytes)?;
        // A place in the file, whether that is past the pool, and the index to write there.
        let (mut patches, mut strings) = (Vec::new(), Vec::new());
        let mut renamed = rewrite_class(bytes, &mut |constants, methods, _| {
            for index in (1..offsets.len() as u16).filter(|&index| offsets[usize::from(index)] > 0) {
                let at = offsets[usize::from(index)];
                if let Item::String(text) = constants.pool.item(index)? {
                    strings.push(usize::from(text.string.as_u16()));
                }
                patches.extend(self.reference(constants, index).into_iter().map(|(by, index)| (at + by, false, index)));
            }
            for (method, at) in methods.iter().zip(method_offsets(bytes, pool_end)?.0) {
                let declared =
                    Member { owner: class.name, owner_index: 0, name: method.name, descriptor: method.descriptor };
                let name = self.member(declared).filter(|_| !method.name.as_str().starts_with('<'));
                // The index of its name follows its flags.
                patches.extend(name.map(|name| (at + 2, true, constants.text(simple(name)))));
            }
            Ok(Vec::new())
        })?;
        let growth = renamed.len() - bytes.len();
        for (at, is_moved, index) in patches {
            let at = if is_moved { at + growth } else { at };
            renamed[at..at + 2].copy_from_slice(&index.to_be_bytes());
        }
        self.types(&renamed, &strings)
    }

    /// What to write into a constant that names a member, and how far from its start.
    fn reference(&self, constants: &mut Constants, index: u16) -> Vec<(usize, u16)> {
        if let Ok(Item::InvokeDynamic(lambda)) = constants.pool.item(index) {
            return Vec::from_iter(self.lambda(constants, lambda.name_and_type.as_u16()).map(|pair| (3, pair)));
        }
        let used = constants.member(index).ok().filter(|used| !used.name.as_str().starts_with('<'));
        let Some((used, now)) = used.and_then(|used| Some((used, self.member(used)?))) else { return Vec::new() };
        let pair = constants.name_and_type(simple(now), used.descriptor.as_str());
        // A static member may have moved to any class. The rest are found through the one that is named.
        let is_static = self.subject.ancestry(used.owner).iter().any(|class| {
            let field = class.fields.iter().find(|field| field.name == used.name).map(|field| field.access);
            let access = class.method(used.name, used.descriptor).map(|method| method.access).or(field);
            access.is_some_and(|access| access.has(Access::STATIC))
        });
        let owner = class_of(now.as_str()).replace('.', "/");
        [(3, pair)].into_iter().chain(is_static.then(|| (1, constants.class(&owner)))).collect()
    }

    /// A lambda names the method of its interface.
    fn lambda(&self, constants: &mut Constants, pair: u16) -> Option<u16> {
        let (name, descriptor) = constants.pool.name_and_type(pair).ok()?;
        let interface = erased(descriptor.as_str().rsplit(')').next()?).ok()?;
        let ancestry = self.subject.ancestry(interface);
        let mut methods = ancestry.iter().flat_map(|class| &class.methods).filter(|method| method.name == name);
        let now = methods
            .find_map(|it| self.member(Member { owner: interface, owner_index: 0, name, descriptor: it.descriptor }))?;
        Some(constants.name_and_type(simple(now), descriptor.as_str()))
    }

    /// Renames the classes in every text of the pool but the `strings`, which are the test's data.
    fn types(&self, bytes: &[u8], strings: &[usize]) -> Parsed<Vec<u8>> {
        static IN_DESCRIPTOR: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"L([^;<>():]+)([;<])").expect("it is well formed"));
        let (offsets, _) = constant_offsets(bytes)?;
        let (mut out, mut copied) = (Vec::new(), 0);
        for (index, &at) in offsets.iter().enumerate().filter(|&(_, &at)| at > 0 && bytes[at] == 1) {
            let end = at + 3 + usize::from(u16::from_be_bytes([bytes[at + 1], bytes[at + 2]]));
            let Some(text) = std::str::from_utf8(&bytes[at + 3..end]).ok().filter(|_| !strings.contains(&index)) else {
                continue;
            };
            let within = |found: &Captures| format!("L{}{}", self.type_name(&found[1]), &found[2]);
            let renamed = IN_DESCRIPTOR.replace_all(&self.type_name(text), within).into_owned();
            out.extend([&bytes[copied..=at], &(renamed.len() as u16).to_be_bytes(), renamed.as_bytes()].concat());
            copied = end;
        }
        Ok([&out, &bytes[copied..]].concat())
    }
}

fn simple(member: Symbol) -> &'static str {
    member_name(member.as_str())
}
