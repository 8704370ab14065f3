//! The parser's tree, copied into one array of named nodes, which is small and quick to walk.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use rustc_hash::FxHashMap;
use tree_sitter::{Allocator, Language, ParseOptions, ParseState, Parser};

use super::prepare::{Prepared, Problem};
use super::repair;
use crate::symbol::Symbol;

pub fn intern(text: &str) -> Symbol {
    NAMES.with_borrow_mut(|names| {
        names.get(text).copied().unwrap_or_else(|| {
            let symbol = Symbol::intern(text);
            names.insert(symbol.as_str(), symbol);
            symbol
        })
    })
}

/// The text of an identifier; empty if a syntax error took it.
pub fn name(node: Option<Node>) -> Symbol {
    intern(node.map_or("", Node::text))
}

/// The parser's tree takes up to 250 bytes for a token.
const TOKEN_LIMIT: usize = 3_000_000;
/// Of the characters that Java has no use for, outside comments and literals.
const STRAY_LIMIT: usize = 1000;
/// How deep the syntax tree of a file may be.
const DEPTH_LIMIT: usize = 100_000;
/// How deep classes, types and annotations may be nested in each other. These are not kept in arenas.
pub const DECLARATION_DEPTH_LIMIT: usize = 200;
/// Well-formed text takes about one step of the parser for each byte; recovery from errors can take far more.
const PARSER_STEPS_FOR_A_BYTE: usize = 20;
const PARSER_STEPS_FOR_A_REPORT: usize = 100;
const PROBLEM_LIMIT: usize = 10;

macro_rules! named {
    ($name:ident { $($variant:ident)* }) => {
        /// The grammar's names, in camel case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { Other, $($variant),* }

        impl $name {
            fn named(name: Option<&str>) -> Self {
                let name = name.unwrap_or_default().replace('_', "");
                let all = [$((stringify!($variant), Self::$variant)),*];
                all.iter().find(|known| known.0.eq_ignore_ascii_case(&name)).map_or(Self::Other, |known| known.1)
            }
        }
    };
}

named!(Kind {
    Error Identifier ScopedIdentifier Asterisk This Super True False NullLiteral CharacterLiteral
    DecimalIntegerLiteral HexIntegerLiteral OctalIntegerLiteral BinaryIntegerLiteral
    DecimalFloatingPointLiteral HexFloatingPointLiteral
    CastExpression AssignmentExpression BinaryExpression InstanceofExpression LambdaExpression TernaryExpression
    UnaryExpression UpdateExpression ArrayCreationExpression DimensionsExpr ParenthesizedExpression ClassLiteral
    ObjectCreationExpression FieldAccess ArrayAccess MethodInvocation MethodReference ArrayInitializer
    SwitchExpression SwitchBlockStatementGroup SwitchRule SwitchLabel Guard
    Pattern TypePattern RecordPattern RecordPatternBody RecordPatternComponent UnderscorePattern
    Block ExpressionStatement LabeledStatement AssertStatement DoStatement BreakStatement ContinueStatement
    ReturnStatement YieldStatement SynchronizedStatement ThrowStatement TryStatement TryWithResourcesStatement
    CatchClause CatchFormalParameter CatchType FinallyClause Resource IfStatement WhileStatement ForStatement
    EnhancedForStatement LocalVariableDeclaration ExplicitConstructorInvocation VariableDeclarator
    MarkerAnnotation Annotation AnnotationArgumentList ElementValuePair ElementValueArrayInitializer Modifiers
    ModuleDeclaration RequiresModuleDirective ExportsModuleDirective OpensModuleDirective UsesModuleDirective
    ProvidesModuleDirective RequiresModifier PackageDeclaration ImportDeclaration Permits
    ClassDeclaration InterfaceDeclaration EnumDeclaration RecordDeclaration AnnotationTypeDeclaration
    ClassBody EnumConstant EnumBodyDeclarations SuperInterfaces ExtendsInterfaces TypeBound StaticInitializer
    ConstructorDeclaration CompactConstructorDeclaration ConstructorBody MethodDeclaration
    AnnotationTypeElementDeclaration FieldDeclaration ConstantDeclaration FormalParameter SpreadParameter Throws
    TypeIdentifier ScopedTypeIdentifier GenericType ArrayType AnnotatedType TypeArguments Wildcard Dimensions
    VoidType IntegralType FloatingPointType BooleanType
});

named!(Field {
    Alternative Arguments Array Body Condition Consequence Constructor Dimensions Element Index Init Key Left
    Module Modules Name Object Operand Package Parameters Pattern Resources Right Superclass Type TypeArguments
    TypeParameters Update Value
});

struct Grammar {
    language: Language,
    kinds: Vec<Kind>,
    fields: Vec<Field>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    // A tree is a great many small allocations, for which the system's allocator is slow.
    let allocator = Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: this runs once, and nothing reaches tree-sitter but through `GRAMMAR`, so nothing is allocated yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };

    let language = Language::new(tree_sitter_java_orchard::LANGUAGE);
    let kinds = (0..language.node_kind_count() as u16).map(|id| Kind::named(language.node_kind_for_id(id))).collect();
    let fields = (0..=language.field_count() as u16).map(|id| Field::named(language.field_name_for_id(id))).collect();
    Grammar { language, kinds, fields }
});

thread_local! {
    /// Spares the interner's locks: most names recur.
    static NAMES: RefCell<FxHashMap<&'static str, Symbol>> = RefCell::default();
    static PARSER: RefCell<Parser> = RefCell::new({
        let (language, mut parser) = (&GRAMMAR.language, Parser::new());
        parser.set_language(language).expect("the grammar is built for this version of tree-sitter");
        parser
    });
}

struct Entry {
    kind: Kind,
    field: Field,
    line: u32,
    start: u32,
    end: u32,
    /// The entry after the last descendant.
    next: u32,
}

pub struct Tree<'a> {
    prepared: Prepared<'a>,
    entries: Vec<Entry>,
    /// The entries for [`Node::take_mentions`] that have not been taken.
    mentions: RefCell<BTreeSet<u32>>,
    pub problems: Vec<Problem>,
    /// What lowering had to leave out.
    pub omissions: RefCell<Vec<Problem>>,
}

fn run_parser(text: &[u8]) -> Option<tree_sitter::Tree> {
    let mut reports_left = 1000 + text.len() * PARSER_STEPS_FOR_A_BYTE / PARSER_STEPS_FOR_A_REPORT;
    let mut on_progress = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    PARSER.with_borrow_mut(|parser| {
        parser.reset();
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), None, Some(options))
    })
}

impl<'a> Tree<'a> {
    pub fn parse(source: &'a str) -> Result<Self, Problem> {
        let mut prepared = Prepared::new(source);

        let too_broken = || Problem { line: 0, message: "it has too many syntax errors to be Java".into() };
        if prepared.text.len() > TOKEN_LIMIT && prepared.token_count() > TOKEN_LIMIT {
            return Err(Problem {
                line: 0,
                message: format!("it is over the limit of {} million tokens", TOKEN_LIMIT / 1_000_000),
            });
        }
        if prepared.stray_count > STRAY_LIMIT {
            return Err(too_broken());
        }
        let mut parsed = run_parser(&prepared.masked()).ok_or_else(too_broken)?;
        let mut problems = std::mem::take(&mut prepared.problems);
        if parsed.root_node().has_error() {
            let unmatched = repair::match_brackets(&mut prepared);
            if !unmatched.is_empty() {
                parsed = run_parser(&prepared.masked()).ok_or_else(too_broken)?;
            }
            problems.extend(unmatched.into_iter().chain(repair::describe(&parsed, &prepared.text)));
        }
        problems.sort_by_key(|problem| problem.line);
        problems.dedup_by_key(|problem| problem.line);
        problems.truncate(PROBLEM_LIMIT);
        let mut mentions = Vec::new();
        let entries = flatten(&parsed, prepared.text.len(), &mut mentions)?;
        let mentions = RefCell::new(mentions.into_iter().collect());
        Ok(Self { prepared, entries, mentions, problems, omissions: RefCell::default() })
    }

    /// Says that everything stands on one line.
    pub fn move_to(&mut self, line: u32) {
        self.entries.iter_mut().for_each(|entry| entry.line = line);
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

fn flatten(parsed: &tree_sitter::Tree, length: usize, mentions: &mut Vec<u32>) -> Result<Vec<Entry>, Problem> {
    let Grammar { kinds, fields, .. } = &*GRAMMAR;
    let mut entries: Vec<Entry> = Vec::with_capacity(length / 6);
    // Each open entry, with the number of classes, types and annotations around its children.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut cursor = parsed.walk();
    loop {
        let node = cursor.node();
        if node.is_named() {
            let kind = kinds.get(usize::from(node.kind_id())).copied().unwrap_or(Kind::Error);
            let field = cursor.field_id().map_or(Field::Other, |id| fields[usize::from(id.get())]);
            let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
            let line = node.start_position().row as u32 + 1;
            if kind.is_mention(|| open.last().map_or(Kind::Other, |parent| entries[parent.0].kind)) {
                mentions.push(entries.len() as u32);
            }
            entries.push(Entry { kind, field, line, start, end, next: entries.len() as u32 + 1 });
            let nesting = open.last().map_or(0, |parent| parent.1) + kind.nesting(end - start);
            for (depth, limit, what) in [
                (open.len(), DEPTH_LIMIT, "statements and expressions"),
                (nesting, DECLARATION_DEPTH_LIMIT, "classes, types and annotations"),
            ] {
                if depth > limit {
                    return Err(Problem { line, message: format!("{what} are nested past the limit of {limit}") });
                }
            }
            if cursor.goto_first_child() {
                open.push((entries.len() - 1, nesting));
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some((parent, _)) = open.pop() else { return Ok(entries) };
            entries[parent].next = entries.len() as u32;
            cursor.goto_parent();
        }
    }
}

impl Kind {
    pub fn declares_class(self) -> bool {
        use Kind::*;
        matches!(
            self,
            ClassDeclaration | InterfaceDeclaration | EnumDeclaration | RecordDeclaration | AnnotationTypeDeclaration
        )
    }

    pub fn is_type(self) -> bool {
        use Kind::*;
        matches!(self, TypeIdentifier | ScopedTypeIdentifier | GenericType | ArrayType | AnnotatedType | Wildcard)
            || matches!(self, VoidType | IntegralType | FloatingPointType | BooleanType)
    }

    /// An annotation or a qualified type that is not part of a larger one.
    fn is_mention(self, parent: impl FnOnce() -> Self) -> bool {
        use Kind::*;
        match self {
            Annotation | MarkerAnnotation => {
                !matches!(parent(), AnnotationArgumentList | ElementValuePair | ElementValueArrayInitializer)
            }
            ScopedTypeIdentifier => parent() != ScopedTypeIdentifier,
            _ => false,
        }
    }

    /// What a node of `length` bytes adds towards [`DECLARATION_DEPTH_LIMIT`].
    fn nesting(self, length: u32) -> usize {
        use Kind::*;
        match self {
            ClassBody | ScopedTypeIdentifier | ScopedIdentifier | GenericType | Annotation | RecordPattern => 1,
            ElementValueArrayInitializer | InterfaceDeclaration | EnumDeclaration | AnnotationTypeDeclaration => 1,
            Dimensions => length as usize / 8,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index as usize]
    }

    fn slice(self, start: u32, end: u32) -> &'t str {
        self.tree.prepared.text.get(start as usize..end as usize).unwrap_or_default()
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn line(self) -> u32 {
        self.entry().line
    }

    /// Its first and last line.
    pub fn lines(self) -> [u32; 2] {
        [self.line(), self.line() + memchr::memchr_iter(b'\n', self.text().as_bytes()).count() as u32]
    }

    pub fn has_comment(self) -> bool {
        let (comments, entry) = (&self.tree.prepared.comments, self.entry());
        comments.get(comments.partition_point(|&at| at <= entry.start)).is_some_and(|&at| at < entry.end)
    }

    pub fn text(self) -> &'t str {
        self.slice(self.entry().start, self.entry().end)
    }

    /// The tokens from the end of this node to the start of a later one.
    pub fn text_until(self, later: Self) -> &'t str {
        self.slice(self.entry().end, later.entry().start).trim_ascii()
    }

    /// The tokens from its start to that of one of its parts.
    pub fn text_before(self, part: Self) -> &'t str {
        self.slice(self.entry().start, part.entry().start)
    }

    /// Whether both begin at one place.
    pub fn starts_with(self, other: Self) -> bool {
        self.entry().start == other.entry().start
    }

    /// The text of a string or character literal, with its quotes.
    pub fn literal(self) -> Option<&'t [u8]> {
        self.tree.prepared.literal_at(self.entry().start)
    }

    /// The annotations and qualified types at any depth in this node that no earlier call has taken.
    pub fn take_mentions(self) -> Vec<Self> {
        let mut mentions = self.tree.mentions.borrow_mut();
        let taken = Vec::from_iter(mentions.range(self.index..self.entry().next).map(|&index| Self { index, ..self }));
        taken.iter().for_each(|node| _ = mentions.remove(&node.index));
        taken
    }

    pub fn report_omission(self, message: String) {
        self.tree.omissions.borrow_mut().push(Problem { line: self.line(), message });
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |index: u32| (index < self.entry().next).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().next))
    }

    /// The first child that is not a syntax error.
    pub fn first(self) -> Option<Self> {
        self.children().find(|child| child.kind() != Kind::Error)
    }

    pub fn is_field(self, field: Field) -> bool {
        self.entry().field == field
    }

    pub fn fields(self, field: Field) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is_field(field))
    }

    pub fn field(self, field: Field) -> Option<Self> {
        self.fields(field).next()
    }

    pub fn all(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn find(self, kind: Kind) -> Option<Self> {
        self.all(kind).next()
    }
}

/// The children of a node that may be absent.
pub fn children(node: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.into_iter().flat_map(Node::children)
}
