//! The flags that choose what is recorded.

use crate::commands::Console;
use crate::jvm::{Recording, Selection};

// A doc comment here would become the help of each command that has these flags.
#[derive(Clone, clap::Args)]
pub struct Traced {
    /// Trace only these packages or classes, the JDK's too [default: all classes from outside the JDK]
    #[arg(long, value_name = "PREFIX", value_delimiter = ',', value_parser = prefix)]
    include: Vec<String>,
    /// With --include, trace all classes from outside the JDK as well
    #[arg(long)]
    with_class_path: bool,
    /// Do not trace these packages or classes
    #[arg(long, value_name = "PREFIX", value_delimiter = ',', value_parser = prefix)]
    exclude: Vec<String>,
    /// Record the text of the strings that these methods or fields get and give, as in 'java.sql.*#execute*'
    #[arg(long, value_name = "GLOB")]
    strings: Vec<String>,
}

pub fn prefix(text: &str) -> Result<String, String> {
    let name = text.trim().trim_end_matches('*');
    if name.is_empty() || name.contains(['*', '#', '(', ' ', '\\']) {
        return Err("expected the start of a class's name, such as `java.io` or `shop.Order`".into());
    }
    Ok(text.trim().replace('/', "."))
}

impl Traced {
    pub fn recording(self, console: &Console) -> Recording {
        let Self { include, with_class_path, exclude, strings } = self;
        let selection = Selection { class_path: with_class_path || include.is_empty(), include, exclude, strings };
        let (jdk, no_cache) = (console.global.jdk.clone(), console.global.no_cache);
        Recording { selection, jdk, no_cache, divert_output: false }
    }
}
