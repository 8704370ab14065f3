//! The page that the workbench and the report share, and the data of its views. `web/types.d.ts` has their shapes.

pub mod answer;
pub mod chart;
mod diagram;
pub mod patterns;
pub mod program;
pub mod report;
pub mod run;
pub mod source;

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;
use serde_json::{Value as Json, json};

pub use self::diagram::Structure;
use super::escape_xml;
use super::graph::Graph;
use crate::diagnostic::Diagnostic;
use crate::embedded;

/// What would end a `data:` address, or the element around it.
const NOT_IN_ADDRESS: &AsciiSet = &CONTROLS.add(b'#').add(b'%').add(b'<').add(b'?');

/// One file with all that it needs. Only scripts with the `nonce` run. A report carries its `answers`, and a
/// workbench asks its server.
pub fn html(title: &str, nonce: &str, answers: Option<&Json>) -> String {
    // An address with the module in it has no folder, so modules find each other by file name.
    static FOLDERS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"from "\.[./\w]*/"#).expect("it is well formed"));
    let files = |ending| embedded::under("web/").filter(move |(path, _)| path.ends_with(ending));
    let module = |(path, text): (&str, &str)| {
        let code = format!("{}//# sourceURL={path}", FOLDERS.replace_all(text, "from \""));
        let address = format!("data:text/javascript;charset=utf-8,{}", utf8_percent_encode(&code, NOT_IN_ADDRESS));
        (path.rsplit('/').next().unwrap_or_default().to_owned(), json!(address))
    };
    format!(
        include_str!("../../../web/page.html"),
        title = escape_xml(title),
        nonce = nonce,
        server = if answers.is_some() { "'none'" } else { "'self'" },
        style = files(".css").map(|(_, text)| text).collect::<String>(),
        // No `<` is left, so no text can end the script element.
        answers = answers.unwrap_or(&Json::Null).to_string().replace('<', "\\u003c"),
        modules = json!({ "imports": Json::Object(files(".js").map(module).collect()) }),
    )
}

/// Each error with its place, if it has one.
pub fn problems<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Json {
    let problem = |it: &Diagnostic| {
        let place = it.spans().next().map(|(source, span)| {
            let [start, end] = [span.start, span.end].map(|offset| source.position_of(offset as usize));
            json!({"file": source.place_of(span.start as usize).0, "start": start, "end": end})
        });
        let remarks = Vec::from_iter(it.remarks());
        json!({"code": it.code(), "message": it.message(), "isError": it.is_error(), "remarks": remarks, "place": place})
    };
    diagnostics.into_iter().flat_map(Diagnostic::each).map(problem).collect()
}

/// Its SVG, or why there is none.
fn picture(graph: &Graph) -> Json {
    graph.svg().map_or_else(
        |error| json!({"excuse": format!("{}. Ask for a part of it.", error.message())}),
        |svg| json!({"svg": svg}),
    )
}
