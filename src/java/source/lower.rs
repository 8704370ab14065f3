//! The state of lowering, and the top level of a file.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::LombokConfig;
use super::annotations::{annotations, mentions};
use super::bodies::Bodies;
use super::flags::Flags;
use super::outline::{ClassDecl, ClassKind, Import, ImportKind, Mention, Nesting, Outline, dotted};
use super::prepare::Problem;
use super::tree::{Field, Kind, Node, Tree, children, intern};
use super::type_refs::named_type;
use crate::classfile::{Module, Requirement, paired};
use crate::symbol::{Symbol, sym};

/// The jumps seen so far in one method or lambda.
#[derive(Default)]
pub struct Jumps {
    pub returns_value: bool,
    pub returns_nothing: bool,
    /// How many there have been, whichever loop they are for.
    pub continues: usize,
    /// How many are open.
    pub switch_expressions: usize,
    /// The statements around the current place that `break` can leave: the label, and whether one does.
    pub targets: Vec<(Option<Symbol>, bool)>,
}

/// One file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Unit {
    pub outline: Outline,
    pub bodies: Bodies,
    /// Syntax errors. The rest of the file was read.
    pub problems: Vec<Problem>,
}

#[derive(Default)]
pub struct Lowerer {
    pub outline: Outline,
    pub bodies: Bodies,
    /// The binary names of the classes around the current place, each with its local classes' counts by name.
    pub enclosing: Vec<(Symbol, FxHashMap<Symbol, u32>)>,
    /// Whether new classes go to the bodies rather than to the outline.
    pub is_in_body: bool,
    /// Added to each declaration: who supplied it.
    pub origin: Flags,
    /// How many calls and assignments have been lowered.
    pub effects: usize,
    pub jumps: Jumps,
    pub lombok: LombokConfig,
}

/// The parts of the dotted name among the children of `node`.
fn path(node: Node) -> Box<[Symbol]> {
    let name = node.children().find(|child| matches!(child.kind(), Kind::Identifier | Kind::ScopedIdentifier));
    name.iter().flat_map(|name| name.text().split('.')).map(|part| intern(part.trim_ascii())).collect()
}

fn qualified_name(node: Node) -> Symbol {
    Symbol::intern(&dotted(&path(node)))
}

pub fn lower(tree: &Tree, stem: &str, lombok: &LombokConfig) -> Unit {
    let mut lowerer = Lowerer { lombok: lombok.clone(), ..Lowerer::default() };
    let mut problems = tree.problems.clone();
    let stray = lowerer.file(tree, stem);
    if let Some(line) = stray.filter(|_| problems.is_empty()) {
        problems.push(Problem { line, message: "this stands outside any class".into() });
    }
    if problems.is_empty() {
        problems.extend(tree.omissions.take().into_iter().min_by_key(|problem| problem.line));
    }
    let Lowerer { outline, bodies, .. } = lowerer;
    Unit { outline, bodies, problems }
}

/// The children of `node`, with those of errors in the errors' place.
pub fn salvaged(node: Option<Node<'_>>) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    for child in children(node) {
        match child.kind() {
            Kind::Error | Kind::EnumBodyDeclarations => nodes.extend(child.children()),
            _ => nodes.push(child),
        }
    }
    nodes
}

impl Lowerer {
    /// Returns the line of the first thing that cannot stand at the top level.
    fn file(&mut self, tree: &Tree, stem: &str) -> Option<u32> {
        let mut members = Vec::new();
        for node in salvaged(Some(tree.root())) {
            match node.kind() {
                Kind::PackageDeclaration => {
                    self.outline.package = qualified_name(node);
                    self.info(sym!("package-info"), node, Vec::new());
                }
                Kind::ImportDeclaration => self.outline.imports.extend(import(node)),
                Kind::ModuleDeclaration => {
                    self.outline.module = Some(module(node));
                    self.info(sym!("module-info"), node, services(node));
                }
                _ => members.push(node),
            }
        }
        let is_method = |node: &&Node| node.kind() == Kind::MethodDeclaration;
        if let Some(method) = members.iter().find(is_method).filter(|_| tree.problems.is_empty()) {
            // A compact source file (JLS 7.3).
            let path = [sym!("java"), sym!("base")].into();
            self.outline.imports.push(Import { kind: ImportKind::Module, path, line: 0 });
            let class = self.new_class(intern(stem), ClassKind::Class, Nesting::TopLevel, Flags::FINAL, method.line());
            let span = members.first().zip(members.last()).map(|(first, last)| [first.line(), last.lines()[1]]);
            self.class_body(ClassDecl { span, ..class }, None, &members);
            return None;
        }
        // Members that a stray brace put outside their class go back into it.
        for group in members.chunk_by(|_, next| !next.kind().declares_class()) {
            if group[0].kind().declares_class() {
                self.class(group[0], Nesting::TopLevel, Flags::NONE, &group[1..]);
            }
        }
        members.iter().find(|node| !node.kind().declares_class()).map(|node| node.line())
    }

    /// Describes a package or a module, if that names any class.
    fn info(&mut self, name: Symbol, node: Node, services: Vec<Mention>) {
        let mentions: Box<[Mention]> = mentions(node).chain(services).collect();
        if !mentions.is_empty() {
            let class = self.new_class(name, ClassKind::Interface, Nesting::TopLevel, Flags::NONE, node.line());
            self.outline.classes.push(ClassDecl { annotations: annotations(node), mentions, ..class });
        }
    }

    pub fn classes(&mut self) -> &mut Vec<ClassDecl> {
        if self.is_in_body { &mut self.bodies.classes } else { &mut self.outline.classes }
    }

    /// A class with no members yet, named as javac names it.
    pub fn new_class(&mut self, name: Symbol, kind: ClassKind, nesting: Nesting, flags: Flags, line: u32) -> ClassDecl {
        let binary_name = match self.enclosing.last_mut() {
            None if self.outline.package == sym!("") => name.to_string(),
            None => format!("{}.{name}", self.outline.package),
            Some((outer, _)) if nesting == Nesting::Member => format!("{outer}${name}"),
            Some((outer, counts)) => {
                format!("{outer}${}{name}", counts.entry(name).and_modify(|n| *n += 1).or_insert(1))
            }
        };
        let (binary_name, flags) = (Symbol::intern(&binary_name), flags | self.origin);
        ClassDecl { name, binary_name, kind, nesting, flags, line, ..ClassDecl::default() }
    }
}

fn import(node: Node) -> Option<Import> {
    let path = path(node);
    let mut words = node.text().split_ascii_whitespace().skip(1);
    let kind = match (words.next(), node.find(Kind::Asterisk).is_some()) {
        (Some("static"), true) => ImportKind::StaticOnDemand,
        (Some("static"), false) => ImportKind::Static,
        (_, true) => ImportKind::OnDemand,
        (Some("module"), _) if path.first() != Some(&sym!("module")) => ImportKind::Module,
        _ => ImportKind::Single,
    };
    (!path.is_empty()).then_some(Import { kind, path, line: node.line() })
}

fn module(node: Node) -> Module {
    let directives = |kind| children(node.field(Field::Body)).filter(move |directive| directive.kind() == kind);
    let requirement = |directive: Node| {
        let has =
            |word| directive.children().any(|child| child.kind() == Kind::RequiresModifier && child.text() == word);
        Requirement { module: qualified_name(directive), is_transitive: has("transitive"), is_static: has("static") }
    };
    let packages = |kind| -> Vec<_> {
        let targets = |directive: Node| directive.fields(Field::Modules).map(|it| joined(it.text())).collect();
        directives(kind).flat_map(|directive| paired(qualified_name(directive), targets(directive))).collect()
    };
    let mut opens = packages(Kind::OpensModuleDirective);
    let header = node.field(Field::Name).map_or("", |name| node.text_before(name));
    if header.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).nth_back(1)
        == Some("open")
    {
        opens.push([sym!("*"), sym!("")]);
    }
    Module {
        name: qualified_name(node),
        line: node.field(Field::Name).unwrap_or(node).line(),
        requires: directives(Kind::RequiresModuleDirective).map(requirement).collect(),
        exports: packages(Kind::ExportsModuleDirective),
        opens,
        ..Module::default()
    }
}

fn joined(dotted_name: &str) -> Symbol {
    Symbol::intern(&dotted_name.split_ascii_whitespace().join(""))
}

fn services(module: Node) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for directive in children(module.field(Field::Body)) {
        let mut classes = directive.children().filter_map(named_type);
        match (directive.kind(), classes.next()) {
            (Kind::UsesModuleDirective, Some(service)) => mentions.push(Mention::Uses(service)),
            (Kind::ProvidesModuleDirective, Some(service)) => {
                mentions.extend(classes.map(|provider| Mention::Provides(service.clone(), provider)));
            }
            _ => {}
        }
    }
    mentions
}
