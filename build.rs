//! Generates the parsers, and lists the files that the binary carries.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new().emit_rerun_directives(true).set_in_dir("grammar").set_out_dir(&out).process()?;

    // The lexer's keywords and punctuation are those that the grammar declares.
    for entry in fs::read_dir("grammar")? {
        let path = entry?.path();
        let grammar = fs::read_to_string(&path)?;
        let fixed: Vec<_> =
            grammar.split("Token::Fixed(\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
        fs::write(out.join(path.strip_prefix("grammar")?).with_extension("fixed"), format!("&{fixed:?}"))?;
    }

    let mut paths = Vec::new();
    for folder in ["jvm", "rules"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(folder, &mut paths)?;
    }
    paths.sort();
    let mut list = String::from("&[\n");
    for path in paths {
        writeln!(list, "({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),")?;
    }
    Ok(fs::write(out.join("embedded.rs"), list + "]")?)
}

fn collect(folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = format!("{folder}/{name}");
        if Path::new(&path).is_dir() {
            collect(&path, paths)?;
        } else if !name.starts_with('.') {
            paths.push(path);
        }
    }
    Ok(())
}
