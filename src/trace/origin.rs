//! Whose code a class is: the project's, that of its tests, a library's or the JDK's.

use rustc_hash::FxHashSet;

use crate::classfile::package_of;
use crate::named::named;

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Origin {
        Main = "main-code",
        Test = "test-code",
        Library = "library",
        Jdk = "jdk",
    }
}

const JDK: [&str; 5] = ["java.", "javax.", "jdk.", "sun.", "com.sun."];
/// What runs tests.
const HARNESS: [&str; 8] = [
    "junit.",
    "org.junit.",
    "org.testng.",
    "org.opentest4j.",
    "org.hamcrest.",
    "org.apache.maven.surefire.",
    "org.gradle.",
    "worker.org.gradle.",
];

impl Origin {
    /// For a trace that does not say.
    pub(super) fn by_name(class: &str) -> Self {
        let outermost = class.rsplit('.').next().and_then(|simple| simple.split('$').next()).unwrap_or(class);
        let is_prefixed = outermost.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        if JDK.iter().any(|prefix| class.starts_with(prefix)) {
            Self::Jdk
        } else if is_harness(class) {
            Self::Library
        } else if is_prefixed || ["Test", "Tests", "TestCase"].iter().any(|ending| outermost.ends_with(ending)) {
            Self::Test
        } else {
            Self::Main
        }
    }

    /// Whether the user can change it.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Main | Self::Test)
    }
}

pub fn is_mock(class: &str) -> bool {
    class.contains("$MockitoMock$")
}

pub fn is_harness(class: &str) -> bool {
    HARNESS.iter().any(|prefix| class.starts_with(prefix))
}

/// The packages of the tests and of the program's `main`. They tell the project's own jars from its libraries.
#[derive(Clone, Debug, Default)]
pub(super) struct OwnPackages(FxHashSet<&'static str>);

impl OwnPackages {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the class's package is new.
    pub fn add(&mut self, class: &'static str) -> bool {
        !self.cover(class) && self.0.insert(package_of(class))
    }

    /// Whether the class is in one of them, or below one.
    pub fn cover(&self, class: &str) -> bool {
        let mut above = class.match_indices('.').map(|(end, _)| &class[..end]);
        self.0.contains(package_of(class)) || above.any(|package| self.0.contains(package))
    }
}
