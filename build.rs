//! Generates the parsers and the row structs, and lists the files that the binary carries.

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

    println!("cargo::rerun-if-changed=facts/schema.dl");
    fs::write(out.join("rows.rs"), row_structs(&fs::read_to_string("facts/schema.dl")?))?;

    let mut paths = Vec::new();
    for folder in ["jvm", "rules", "web"] {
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

/// The call of `relations!` in `src/facts/store.rs`. Each `.decl` of the schema stands on one line.
fn row_structs(schema: &str) -> String {
    let field = |column: &str| {
        let (name, type_name) = column.split_once(": ").expect("a column has a type");
        let rust_type = match type_name {
            "number" => "i32",
            "Node" => "Node",
            "EventId" | "ObjectId" => "u32",
            _ => "Symbol",
        };
        format!("{name}{}: {rust_type}", if matches!(name, "super" | "type" | "use") { "_" } else { "" })
    };
    let (mut text, mut first) = (String::new(), 0);
    for section in schema.split("\n// ## ") {
        let relations: Vec<_> = section
            .lines()
            .filter_map(|line| line.strip_prefix(".decl ")?.split_once(')')?.0.split_once('('))
            .collect();
        let end = first + relations.len();
        for (index, (name, columns)) in (first..).zip(relations) {
            let fields: Vec<String> = columns.split(", ").map(field).collect();
            text += &format!("{index} in {first} {end} {name} {{ {} }}\n", fields.join(", "));
        }
        first = end;
    }
    format!("relations! {{\n{text}}}\n")
}
