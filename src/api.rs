//! The library's face. What is public here stays for good, so its types are opaque and none is another crate's.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Source};
use crate::progress::Quiet;
use crate::relation::{Kind, Table};
use crate::service::{Search, Service, Setup};
use crate::symbol::Symbol;
use crate::{codechart, patterns, render};

/// Why a job could not be done. It displays as on the command line, with the place and a hint.
#[derive(Clone, Debug)]
pub struct Error(Diagnostic);

impl Error {
    /// A stable word for the kind of error, such as `unknown-relation`.
    pub fn code(&self) -> &str {
        self.0.code()
    }

    /// Each mistake that has a place. A text with several syntax errors gives them all.
    ///
    /// ```
    /// # let mut shop = rolecall::Project::load(["examples/shop/src"], Default::default())?;
    /// let error = shop.add_rules("mine", "a(c) :- Class(c),.\nb(c) :- .").unwrap_err();
    /// assert_eq!(error.spans().map(|span| span.bytes.start).collect::<Vec<_>>(), [17, 27]);
    /// # Ok::<(), rolecall::Error>(())
    /// ```
    pub fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        self.0.each().into_iter().filter_map(|error| {
            let (source, span) = error.spans().next()?;
            Some(Span { message: error.message(), file: &source.name, bytes: span.range() })
        })
    }
}

/// A mistake, and its place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span<'a> {
    /// What is wrong.
    pub message: &'a str,
    /// The file, or the name that the text was given under.
    pub file: &'a str,
    /// In the text as UTF-8, with LF at the end of each line.
    pub bytes: std::ops::Range<usize>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

/// How Java is read. Each setting is the command-line flag of its name.
#[derive(Clone, Debug, Default)]
pub struct Options(Setup);

impl Options {
    /// Adds a library to resolve names in.
    pub fn classpath(mut self, entry: impl Into<PathBuf>) -> Self {
        self.0.java.classpath.push(entry.into());
        self
    }

    /// Sets the JDK, in place of `JAVA_HOME` or `java` on `PATH`.
    pub fn jdk(mut self, home: impl Into<PathBuf>) -> Self {
        self.0.java.jdk = Some(home.into());
        self
    }

    /// Sets the encoding of the sources.
    pub fn encoding(mut self, name: &str) -> Self {
        self.0.java.encoding = Some(name.into());
        self
    }

    /// Reads only the files that match one of the globs given this way.
    pub fn include(mut self, glob: &str) -> Self {
        self.0.java.include.push(glob.into());
        self
    }

    /// Leaves out the files that match.
    pub fn exclude(mut self, glob: &str) -> Self {
        self.0.java.exclude.push(glob.into());
        self
    }

    /// Neither reads nor writes the cache.
    pub fn no_cache(mut self) -> Self {
        self.0.java.use_cache = false;
        self
    }
}

/// The facts of some Java code, with the built-in rules and any that were added.
pub struct Project {
    service: Service,
    progress: Quiet,
}

impl Project {
    /// Reads source folders, `.java`, `.class`, `.jar`, `.war` and `.zip` files, and exported facts.
    pub fn load<P: Into<PathBuf>>(paths: impl IntoIterator<Item = P>, options: Options) -> Result<Self, Error> {
        let (Options(mut setup), progress) = (options, Quiet::default());
        setup.java.paths = paths.into_iter().map(Into::into).collect();
        if setup.java.paths.is_empty() {
            return Err(Error(Diagnostic::error("usage", "no path was given")));
        }
        Ok(Self { service: Service::load(&setup, &progress).map_err(Error)?, progress })
    }

    /// Lays an editor's unsaved text over a file, or with `None` takes it away. [`Project::reload`] reads it.
    ///
    /// ```
    /// # let mut shop = rolecall::Project::load(["examples/shop/src"], Default::default())?;
    /// let file = "examples/shop/src/shop/Main.java";
    /// shop.set_unsaved(file, Some("package shop; class Draft {}"))?;
    /// shop.reload()?;
    /// assert_eq!(shop.query(r#"SimpleName(c, "Draft")"#)?.len(), 1);
    /// shop.set_unsaved(file, None)?;
    /// shop.reload()?;
    /// assert!(shop.query(r#"SimpleName(c, "Draft")"#)?.is_empty());
    /// # Ok::<(), rolecall::Error>(())
    /// ```
    pub fn set_unsaved(&mut self, file: impl AsRef<Path>, text: Option<&str>) -> Result<(), Error> {
        self.service.set_unsaved(file.as_ref(), text).map_err(Error)
    }

    /// Reads the files again. Only what depends on a change is computed anew.
    pub fn reload(&mut self) -> Result<(), Error> {
        self.service.reload(&self.progress).map_err(Error)
    }

    /// The warnings since the last call, such as a file that was skipped or a name that matched nothing.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.service.pass_on_warnings(&self.progress);
        std::mem::take(&mut self.progress).into_warnings().iter().map(ToString::to_string).collect()
    }

    /// Adds the text of a rule file as the module `name`, in the place of any module of that name.
    /// Rules with a mistake change nothing.
    ///
    /// ```
    /// # let mut shop = rolecall::Project::load(["examples/shop/src"], Default::default())?;
    /// shop.add_rules("mine", "wide(c) :- Class(c), 3 < count : Inherit+(_, c).")?;
    /// assert_eq!(shop.query("wide(c)")?.len(), 2);
    /// assert_eq!(shop.add_rules("mine", "wide(c) :- Clas(c).").unwrap_err().code(), "unknown-relation");
    /// # Ok::<(), rolecall::Error>(())
    /// ```
    pub fn add_rules(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.service.set_modules(vec![(name.to_owned(), Source::new(name, text))]).map_err(Error)
    }

    /// Answers a goal, with a column for each of its variables.
    ///
    /// ```
    /// # let mut shop = rolecall::Project::load(["examples/shop/src"], Default::default())?;
    /// let answers = shop.query(r#"Location("Bundle", file, line)"#)?;
    /// assert_eq!(answers.columns().collect::<Vec<_>>(), ["file", "line"]);
    /// let first = answers.rows().next().unwrap();
    /// assert_eq!(first, [rolecall::Value::Text("shop/catalog/Bundle.java"), rolecall::Value::Number(7)]);
    /// # Ok::<(), rolecall::Error>(())
    /// ```
    pub fn query(&mut self, goal: &str) -> Result<Answers, Error> {
        let goal = self.service.goal(&Source::new("goal", goal), &self.progress).map_err(Error)?;
        self.service.query(&goal, &self.progress).map(Answers).map_err(Error)
    }

    /// What `rolecall patterns --all` finds: every instance, weak candidates included, sorted by pattern and id.
    pub fn patterns(&mut self) -> Result<Vec<Instance>, Error> {
        let found = self.service.find(&Search::everything(), &self.progress).map_err(Error)?;
        Ok(found.instances.into_iter().map(Instance).collect())
    }

    /// Verifies a Codechart, given as a file or as the name of a built-in one. Each assignment is `VAR=VALUE`.
    ///
    /// ```
    /// # let mut shop = rolecall::Project::load(["examples/shop/src"], Default::default())?;
    /// let classes = ["composite=Bundle", "component=Item", "Leaves={Product,GiftCard}"];
    /// let operations = ["ComponentOps={price()}", "CompositeOps={add(Item)}"];
    /// let verdict = shop.verify("Composite", &[&classes[..], &operations].concat())?;
    /// assert!(verdict.holds(), "{verdict}");
    /// # Ok::<(), rolecall::Error>(())
    /// ```
    pub fn verify(&mut self, chart: impl AsRef<Path>, assignments: &[&str]) -> Result<Verdict, Error> {
        let assignments: Vec<_> = assignments.iter().map(ToString::to_string).collect();
        let chart = self.service.chart(chart.as_ref(), &assignments).map_err(Error)?;
        self.service.verify(&chart).map(Verdict).map_err(Error)
    }
}

/// Whether a chart holds. It displays as `verify` prints it: each formula with its witness, or with what breaks it.
#[derive(Clone, Debug)]
pub struct Verdict(codechart::Verdict);

impl Verdict {
    /// Whether every formula does.
    pub fn holds(&self) -> bool {
        self.0.holds()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render::chart::verdict(&self.0, false, render::Format::Table, render::Style::PLAIN))
    }
}

/// The sorted answers to a goal. One with no variable has no column, and a row if it holds.
#[derive(Clone, Debug)]
pub struct Answers(Table);

/// A cell of an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A name or another text.
    Text(&'a str),
    /// A signed or unsigned number.
    Number(i64),
    /// A number with a fraction.
    Float(f64),
}

impl Answers {
    /// The goal's variables, in the order of its text.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.0.columns().iter().map(|column| column.name.as_str())
    }

    /// A value for each column of each answer.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Value<'_>>> {
        let value = |(column, &cell): (&crate::relation::Column, &u32)| match column.kind {
            Kind::Symbol => Value::Text(Symbol::from_id(cell).as_str()),
            Kind::Record => Value::Text(Symbol::intern(&column.kind.show(cell).to_string()).as_str()),
            kind if kind.is_float() => Value::Float(kind.real(cell)),
            kind => Value::Number(kind.whole(cell) as i64),
        };
        self.0.rows().map(move |row| self.0.columns().iter().zip(row).map(value).collect())
    }

    /// How many answers there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether nothing meets the goal.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// One design decision: a pattern, and who plays its roles.
#[derive(Clone, Debug)]
pub struct Instance(patterns::Instance);

/// A class, method or field in a role.
#[derive(Clone, Copy, Debug)]
pub struct Player<'a> {
    role: &'a str,
    player: &'a patterns::Player,
}

impl Instance {
    /// In kebab case, such as `factory-method`.
    pub fn pattern(&self) -> &str {
        &self.0.pattern
    }

    /// Stable while its anchor classes keep their names.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// From 0 to 1.
    pub fn confidence(&self) -> f64 {
        self.0.confidence().as_f64()
    }

    /// Whether the command line shows it only with `--all`.
    pub fn is_weak(&self) -> bool {
        self.0.is_weak()
    }

    /// In the order of the pattern's roles.
    pub fn players(&self) -> impl Iterator<Item = Player<'_>> {
        self.0.cast().map(|(role, player)| Player { role: &role.name, player })
    }
}

impl<'a> Player<'a> {
    /// In snake case, such as `concrete_creator`.
    pub fn role(self) -> &'a str {
        self.role
    }

    /// Its full name.
    pub fn element(self) -> &'a str {
        self.player.element.as_str()
    }

    /// The file and line of its declaration; none for what a library declares.
    pub fn location(self) -> Option<(&'a str, u32)> {
        self.player.place.map(|place| (place.file.as_str(), place.line))
    }
}
