//! The code under test: its classes with branch probes, its flow graphs, and its libraries.

use std::path::PathBuf;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::branches::{FlowGraph, instrument};
use super::project::Suite;
use super::test::{Action, Callable, Input, Statement, Test};
use crate::classfile::{Access, ClassFile, Jdk, Method, package_of};
use crate::diagnostic::Result;
use crate::jvm::{Hierarchy, Rewriter, Selection, classes_in, method_name};
use crate::symbol::{Symbol, sym};

/// A class as a JVM gets it: its bytes, none if there is no such class, and its unit if it is traced.
pub(super) type Served = Arc<(Vec<u8>, Option<Vec<u8>>)>;

/// The part of a subject that is the same with any tests beside it.
pub struct Code {
    /// Its own, sorted by name.
    pub(super) classes: Vec<Arc<ClassFile>>,
    pub(super) flows: Vec<FlowGraph>,
    pub(super) probes: u32,
    /// Places in `flows`, by the method's name in the facts; a lambda's body is under the method that holds it.
    pub(super) named: FxHashMap<Symbol, Vec<usize>>,
    /// By a member's name and descriptor: the flows that use one like it, and where.
    pub(super) uses: FxHashMap<(Symbol, Symbol), Vec<(usize, usize)>>,
    /// Its own classes below each type, the type included.
    pub(super) subtypes: FxHashMap<Symbol, Vec<Symbol>>,
    probed: FxHashMap<Symbol, Vec<u8>>,
}

pub struct Subject {
    code: Arc<Code>,
    pub(super) number: i32,
    pub(super) roots: Vec<PathBuf>,
    /// The methods through which a run that observes looks into objects. Their places are in its [`super::Run::views`].
    pub getters: Vec<Symbol>,
    tests: FxHashSet<Symbol>,
    is_traced: bool,
    rewriter: Mutex<Rewriter>,
    served: Mutex<FxHashMap<Symbol, Served>>,
}

impl std::ops::Deref for Subject {
    type Target = Code;

    fn deref(&self) -> &Code {
        &self.code
    }
}

/// Test frameworks, whose own calls would fill a trace.
const UNTRACED: [&str; 7] =
    ["org.junit", "junit", "org.testng", "org.opentest4j", "org.hamcrest", "org.assertj", "org.easymock"];

impl Subject {
    /// Both lists are of jars and class folders. Only the tests of a traced subject can be recorded.
    pub fn new(classes: &[PathBuf], libraries: &[PathBuf], jdk: &Jdk, is_traced: bool) -> Result<Self> {
        let mut hierarchy = Hierarchy::new(jdk)?;
        let names = hierarchy.add_own_roots(classes);
        libraries.iter().for_each(|root| hierarchy.add_root(root));
        let (mut own, mut flows, mut probed, mut probes) = (Vec::new(), Vec::new(), FxHashMap::default(), 0);
        let (mut named, mut subtypes) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for name in names {
            let Some((class, bytes)) = hierarchy.class(name).zip(hierarchy.bytes(name)) else { continue };
            // A class that cannot take probes is served as it is.
            let Ok((bytes, class_flows)) = instrument(&bytes, &mut probes) else { continue };
            for flow in class_flows {
                if let Some(method) = written_as(&class, &flow) {
                    named
                        .entry(method_name(name, method.name, &method.erased_parameters))
                        .or_default()
                        .push(flows.len());
                }
                flows.push(flow);
            }
            hierarchy.ancestry(name).iter().for_each(|parent| subtypes.entry(parent.name).or_default().push(name));
            probed.insert(name, bytes);
            own.push(class);
        }
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for (index, flow) in flows.iter().enumerate() {
            for (place, (_, member)) in flow.nodes.iter().enumerate().filter_map(|(at, node)| Some((at, node.member?)))
            {
                uses.entry((member.name, member.descriptor)).or_default().push((index, place));
            }
        }
        let code = Arc::new(Code { classes: own, flows, probes, named, uses, subtypes, probed });
        Self::of(code, hierarchy, [classes, libraries].concat(), is_traced)
    }

    /// The same code, with the project's tests on its class path.
    pub fn with_tests(&self, suites: &[Suite], jdk: &Jdk) -> Result<Self> {
        let folders: Vec<_> = suites.iter().map(|suite| suite.classes.clone()).collect();
        let paths = suites.iter().flat_map(|suite| &suite.path);
        let roots: Vec<_> = self.roots.iter().chain(&folders).chain(paths).unique().cloned().collect();
        let mut hierarchy = Hierarchy::new(jdk)?;
        roots.iter().for_each(|root| hierarchy.add_root(root));
        let tests = folders.iter().flat_map(|folder| classes_in(folder)).map(|(name, _)| name).collect();
        Ok(Self {
            getters: self.getters.clone(),
            tests,
            ..Self::of(self.code.clone(), hierarchy, roots, self.is_traced)?
        })
    }

    fn of(code: Arc<Code>, hierarchy: Hierarchy, roots: Vec<PathBuf>, is_traced: bool) -> Result<Self> {
        static COUNT: AtomicI32 = AtomicI32::new(0);
        let is_own = |package: &str| code.classes.iter().any(|class| class.name.as_str().starts_with(package));
        let exclude = UNTRACED.into_iter().filter(|package| !is_own(package)).map(String::from).collect();
        let rewriter = Rewriter::new(hierarchy, Selection { class_path: true, exclude, ..Selection::default() })?;
        Ok(Self {
            code,
            number: COUNT.fetch_add(1, Ordering::Relaxed),
            roots: roots.into_iter().map(|root| std::path::absolute(&root).unwrap_or(root)).collect(),
            getters: Vec::new(),
            tests: FxHashSet::default(),
            is_traced,
            rewriter: Mutex::new(rewriter),
            served: Mutex::default(),
        })
    }

    fn rewriter(&self) -> MutexGuard<'_, Rewriter> {
        self.rewriter.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One of its own, a library's or the JDK's.
    pub(super) fn class(&self, name: Symbol) -> Option<Arc<ClassFile>> {
        self.rewriter().hierarchy.class(name)
    }

    pub(super) fn ancestry(&self, name: Symbol) -> Vec<Arc<ClassFile>> {
        self.rewriter().hierarchy.ancestry(name)
    }

    pub(super) fn bytes(&self, name: Symbol) -> Option<Vec<u8>> {
        self.rewriter().hierarchy.bytes(name)
    }

    pub fn owns(&self, class: Symbol) -> bool {
        self.probed.contains_key(&class)
    }

    /// Whether the class is one of the project's tests, or of their helpers.
    pub fn is_test(&self, class: Symbol) -> bool {
        self.tests.contains(&class) && !self.owns(class)
    }

    /// Whether the method, named as in the facts, has code here.
    pub fn has_code(&self, method: Symbol) -> bool {
        self.named.contains_key(&method)
    }

    /// Each of its classes that has a `main`, with a test that runs that with no arguments.
    pub fn mains(&self) -> Vec<(Symbol, Test)> {
        let (name, strings) = (sym!("main"), sym!("java.lang.String[]"));
        let is_main = |method: &Method| method.access.has(Access::STATIC) && !method.access.has(Access::PRIVATE);
        let test = |class: Symbol| {
            let (action, parameters, result) = (Action::Call, vec![strings], sym!("void"));
            let main = Callable { action, class, name, receiver: None, parameters, result, is_overloaded: false };
            let statements = vec![
                Statement { callable: Callable::compound(Action::Array, strings, Vec::new()), inputs: Vec::new() },
                Statement { callable: main.into(), inputs: vec![Input::Variable(0)] },
            ];
            (class, Test { package: Symbol::intern(package_of(class.as_str())), statements })
        };
        let programs =
            self.classes.iter().filter(|it| it.method(name, sym!("([Ljava/lang/String;)V")).is_some_and(is_main));
        programs.map(|class| test(class.name)).collect()
    }

    /// The places that may call a flow.
    pub(super) fn callers(&self, flow: usize) -> impl Iterator<Item = (usize, usize)> {
        let FlowGraph { class, name, descriptor, .. } = self.flows[flow];
        let is_below = |lower, upper| self.subtypes.get(&upper).is_some_and(|below| below.contains(&lower));
        self.uses.get(&(name, descriptor)).into_iter().flatten().copied().filter(move |&(user, place)| {
            let Some((_, member)) = self.flows[user].nodes[place].member else { return false };
            member.owner == class
                || name != sym!("<init>") && (is_below(class, member.owner) || is_below(member.owner, class))
        })
    }

    pub(super) fn serve(&self, name: Symbol) -> Served {
        let make = || {
            let mut rewriter = self.rewriter();
            let bytes = self.probed.get(&name).cloned().or_else(|| rewriter.hierarchy.bytes(name)).unwrap_or_default();
            let class = rewriter.hierarchy.class(name).filter(|_| self.is_traced);
            Arc::new(match class.and_then(|class| rewriter.rewrite((*class).clone(), &bytes).ok().flatten()) {
                Some(traced) => (traced.bytes, Some(traced.unit)),
                None => (bytes, None),
            })
        };
        self.served.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(make).clone()
    }
}

/// The method that a flow is; for a `lambda$name$0`, the last of that name that starts before it.
fn written_as<'c>(class: &'c ClassFile, flow: &FlowGraph) -> Option<&'c Method> {
    class.method(flow.name, flow.descriptor).or_else(|| {
        let name = match flow.name.as_str().strip_prefix("lambda$")?.rsplit_once('$')?.0 {
            "new" => "<init>",
            "static" => "<clinit>",
            other => other,
        };
        let namesakes = class.methods.iter().filter(|method| method.name.as_str() == name);
        namesakes.max_by_key(|method| Some(method.line).filter(|&line| line <= flow.nodes[0].line))
    })
}
