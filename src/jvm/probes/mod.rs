//! Rewrites a class so that it reports its events to `java.lang.RolecallTrack`.

mod hashed;
mod lambdas;
mod method;
pub mod mocks;
mod sites;
mod texts;
mod values;

use std::sync::Arc;

use super::hierarchy::{Hierarchy, method_name};
use super::rewrite::{MethodInfo, rewrite_class};
use super::selection::{Selection, StringMembers};
use super::{origins, wire};
use crate::classfile::{Access, ClassFile, Malformed, Method, Parsed};
use crate::diagnostic::Result;
use crate::symbol::{Symbol, sym};
use crate::trace::Origin;
use crate::trace::format::{self, Definition};

/// A point's number shares an `int` with eight other bits.
const POINT_LIMIT: usize = 1 << 23;

pub struct Rewriter {
    pub hierarchy: Hierarchy,
    pub selection: Selection,
    /// The number of the next class's first point.
    pub next_point: u32,
    strings: StringMembers,
}

pub struct Rewritten {
    pub bytes: Vec<u8>,
    /// The class's name and what `RolecallUnit` reads.
    pub unit: Vec<u8>,
    /// The methods that run as they are, and why.
    pub warnings: Vec<String>,
}

/// What a method's own code stands for in the source.
#[derive(Clone, Copy)]
enum Purpose<'c> {
    Written(&'c Method),
    /// The body of a lambda in the method of this name.
    Lambda(Symbol),
    /// An accessor or the like, whose events belong to its caller.
    Helper,
}

/// The same for a call and for each method that it may select. The lowest bit is free.
/// It is FNV-1a, which `RolecallMockCall` computes too.
fn signature_hash(name: Symbol, descriptor: Symbol) -> i32 {
    let units = name.as_str().encode_utf16().chain(descriptor.as_str().encode_utf16());
    let hash =
        units.fold(0xcbf2_9ce4_8422_2325_u64, |hash, unit| (hash ^ u64::from(unit)).wrapping_mul(0x100_0000_01b3));
    ((hash ^ hash >> 32) as i32 & !1) | 1 << 30
}

/// What JaCoCo adds to a class, with its agent or ahead of the run, is no part of the program.
fn is_from_jacoco(member: Symbol) -> bool {
    member.as_str().starts_with("$jacoco")
}

/// How a call of a method is reported by something other than its own code.
struct Entry {
    signature: i32,
    point: u32,
    keep: Option<Symbol>,
}

/// The compiler may put its own code in an intrinsic's place at any time, probes and all.
fn has_probes(method: &Method) -> bool {
    let is_intrinsic = |class: Symbol| class == sym!("jdk.internal.vm.annotation.IntrinsicCandidate");
    !method.access.has(Access::ABSTRACT | Access::NATIVE)
        && !method.annotations.own.iter().any(|it| is_intrinsic(it.class))
}

impl Rewriter {
    pub fn new(hierarchy: Hierarchy, selection: Selection) -> Result<Self> {
        Ok(Self { hierarchy, strings: selection.string_members()?, selection, next_point: 0 })
    }

    pub fn traces(&self, class: &ClassFile) -> bool {
        !class.access.has(Access::SYNTHETIC)
            && self.selection.traces(class.name.as_str(), self.hierarchy.is_jdk(class.name))
    }

    /// None for a class that is not traced.
    pub fn rewrite(&mut self, class: ClassFile, bytes: &[u8]) -> Parsed<Option<Rewritten>> {
        self.rewrite_from(class, bytes, None)
    }

    /// `root` says whose code the folder or the jar of the class holds.
    pub fn rewrite_from(&mut self, class: ClassFile, bytes: &[u8], root: Option<Origin>) -> Parsed<Option<Rewritten>> {
        let class = self.hierarchy.remember(class);
        if !self.traces(&class) {
            return Ok(None);
        }
        let origin = root.map(|root| origins::of_class(&mut self.hierarchy, &self.selection, &class, root));
        let fields = class.fields.iter().filter(|field| !field.access.has(Access::STATIC));
        let mut definition = Definition {
            class: Some(class.name),
            file: Some(class.file),
            fields: fields.map(|field| (field.name, field.erased)).collect(),
            first_point: self.next_point,
            points: Vec::new(),
        };
        let (mut dispatch, mut entries, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let bytes = rewrite_class(bytes, &mut |constants, methods, attributes| {
            // Calls of its methods are reported in the names of those that they override.
            if mocks::is_mock(&class) {
                return Ok(Vec::new());
            }
            let enclosing = lambdas::enclosing_methods(&class, constants, methods, attributes)?;
            let mut bodies = Vec::new();
            for (method, enclosing) in methods.iter().zip(enclosing) {
                let count = definition.points.len();
                let body = purpose(&class, method, enclosing)
                    .map(|purpose| method::add_probes(self, &class, &mut definition, constants, method, purpose))
                    .transpose();
                bodies.push(body.unwrap_or_else(|Malformed(cause)| {
                    definition.points.truncate(count);
                    warnings.push(format!("{} runs untraced: {cause}", shown(&class, method)));
                    None
                }));
                let is_entry = definition.points.get(count).is_some_and(|point| point.role == format::Role::Entry);
                if let (true, Some(written)) = (is_entry, class.method(method.name, method.descriptor)) {
                    let is_test =
                        origin == Some(Origin::Test) && origins::is_test(&mut self.hierarchy, &class, written);
                    let expects_exception = is_test && origins::expects_exception(written);
                    definition.points[count].marks =
                        format::Marks { origin, is_test, expects_exception, is_hashed: false };
                }
                if is_entry && !method.access.has(Access::PRIVATE) && method.name != sym!("<init>") {
                    let signature = signature_hash(method.name, method.descriptor);
                    let keep = self.texts(class.name, method.name, method.descriptor).keep;
                    entries.push(Entry { signature, point: self.next_point + count as u32, keep });
                }
            }
            for (method, body) in methods.iter().zip(&bodies) {
                let is_virtual = !method.access.has(Access::STATIC | Access::PRIVATE) && method.name != sym!("<init>");
                let reports = if method.access.has(Access::BRIDGE) {
                    let Some(target) = lambdas::bridged(&class, constants, methods, method) else { continue };
                    bodies[target].is_some()
                } else {
                    body.is_some() && !method.access.has(Access::SYNTHETIC)
                };
                let hides_inherited = method.body.is_some() || !class.access.has(Access::INTERFACE);
                if is_virtual && hides_inherited || method.access.has(Access::NATIVE) {
                    dispatch.push(signature_hash(method.name, method.descriptor) | i32::from(reports));
                }
            }
            definition.points.extend(hashed::points(&mut self.hierarchy, &class, constants, methods));
            Ok(bodies)
        })?;
        // A class with no points takes a number too, to be found by.
        let count = definition.points.len().max(1);
        if self.next_point as usize + count > POINT_LIMIT {
            return Err(Malformed("the program has too many calls and methods to number".into()));
        }
        self.next_point += count as u32;
        let unit = unit(&class, &definition, count, (&dispatch, &entries), &warnings);
        Ok(Some(Rewritten { bytes, unit, warnings }))
    }
}

fn purpose<'c>(class: &'c Arc<ClassFile>, method: &MethodInfo, enclosing: Option<Symbol>) -> Option<Purpose<'c>> {
    method.body.as_ref()?;
    match class.method(method.name, method.descriptor) {
        Some(written) => has_probes(written).then_some(Purpose::Written(written)),
        None if method.access.has(Access::BRIDGE) || method.name == sym!("<init>") || is_from_jacoco(method.name) => {
            None
        }
        None => Some(enclosing.map_or(Purpose::Helper, Purpose::Lambda)),
    }
}

fn shown(class: &ClassFile, method: &MethodInfo) -> Symbol {
    let parameters = class.method(method.name, method.descriptor).map_or(&[][..], |method| &method.erased_parameters);
    method_name(class.name, method.name, parameters)
}

fn unit(
    class: &ClassFile,
    definition: &Definition,
    count: usize,
    (dispatch, entries): (&[i32], &[Entry]),
    warnings: &[String],
) -> Vec<u8> {
    let mut records = Vec::new();
    definition.write(&mut records);
    for warning in warnings {
        format::put(&mut records, format::tag::NOTE);
        format::put_text(&mut records, warning);
    }
    let mut unit = wire::Message::default();
    unit.text(class.name.as_str()).int(definition.first_point as i32).count(count);
    unit.list(dispatch, |unit, &method| unit.int(method)).bytes(&records);
    unit.list(entries, |unit, entry| {
        unit.int(entry.signature).int(entry.point as i32).int(entry.keep.is_some().into());
        entry.keep.into_iter().fold(unit, |unit, keep| unit.text(keep.as_str()))
    });
    unit.0
}
