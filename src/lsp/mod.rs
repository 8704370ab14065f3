//! `rolecall lsp`: a language server on stdin and stdout.
//!
//! The `dispatcher` reads every message. What the text alone can answer, it answers at once, so an editor never waits
//! for the program to be read. The rest goes to the `worker`, which owns the service.

mod client;
mod dispatcher;
mod documents;
mod java;
mod meaning;
mod problems;
mod text;
mod worker;

use std::sync::{Arc, mpsc};

use lsp_server::Connection;
use serde_json::{Value as Json, json};

use self::client::Client;
use self::documents::{Shared, path_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::editing::FileKind;
use crate::service::Setup;

/// A Java server offers these too. Where the editor allows it, we offer them for our own files alone.
const SHARED_WITH_JAVA: [(&str, &str); 2] =
    [("formatting", "documentFormattingProvider"), ("rename", "renameProvider")];

/// Serves until the editor ends it, and says whether that asked for a shutdown first.
pub fn serve(mut setup: Setup) -> Result<bool> {
    let failed =
        |error| Diagnostic::error("protocol", format!("the editor did not begin as the protocol says: {error}"));
    let (connection, threads) = Connection::stdio();
    let (id, greeting) = connection.initialize_start().map_err(failed)?;
    let sender = connection.sender.clone();
    // An editor that has gone ends the dispatcher too.
    let client = Client::new(Box::new(move |message| _ = sender.send(message)), greeting["capabilities"].clone());
    let info = json!({"name": "rolecall", "version": env!("CARGO_PKG_VERSION")});
    connection
        .initialize_finish(id, json!({"capabilities": capabilities(&client), "serverInfo": info}))
        .map_err(failed)?;
    register(&client);

    if setup.java.paths.is_empty() {
        let folders = greeting["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
        setup.java.paths = folders.chain([&greeting["rootUri"]]).filter_map(|it| path_of(it.as_str()?)).collect();
        setup.java.paths = itertools::Itertools::unique(setup.java.paths.into_iter()).collect();
    }
    let (shared, (tasks, waiting)) = (Arc::new(Shared::new(client)), mpsc::channel());
    let reading = shared.clone();
    let dispatch = move || dispatcher::dispatch(connection.receiver.iter(), &reading, &tasks);
    let started = std::thread::Builder::new().stack_size(crate::limits::STACK_BYTES).spawn(dispatch);
    let dispatcher =
        started.map_err(|error| Diagnostic::error("threads", format!("cannot start a thread: {error}")))?;
    worker::work(setup, &shared, &waiting)?;
    let is_shut_down = dispatcher.join().unwrap_or_default();
    // The last answers are written once nobody can send any more.
    drop((shared, connection.sender));
    threads
        .join()
        .map_err(|error| Diagnostic::error("protocol", format!("cannot read the editor's message: {error}")))?;
    Ok(is_shut_down)
}

fn capabilities(client: &Client) -> Json {
    let mut all = json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "completionProvider": {"triggerCharacters": ["\"", ".", "#", "@", "$"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "codeLensProvider": {},
        "executeCommandProvider": {"commands": [text::COUNT_ROWS, java::SHOW_PLAYERS]},
        "semanticTokensProvider": {"legend": {"tokenTypes": text::TOKEN_TYPES, "tokenModifiers": ["declaration"]}, "full": true},
    });
    let fixed =
        SHARED_WITH_JAVA.iter().filter(|(name, _)| !client.can(&format!("/textDocument/{name}/dynamicRegistration")));
    fixed.for_each(|(_, capability)| all[capability] = json!(true));
    all
}

fn register(client: &Client) {
    let ours = FileKind::ALL.map(|kind| json!({"pattern": format!("**/*.{}", kind.name())}));
    let selected =
        SHARED_WITH_JAVA.map(|(name, _)| (format!("textDocument/{name}"), json!({"documentSelector": ours})));
    let watched = json!({"watchers": [{"globPattern": "**/*.{java,dl,chart,tl,step,toml,json,puml}"}]});
    let wanted = selected.into_iter().chain([("workspace/didChangeWatchedFiles".into(), watched)]);
    let possible = wanted.filter(|(method, _)| client.can(&format!("/{method}/dynamicRegistration")));
    let all: Vec<_> =
        possible.map(|(method, it)| json!({"id": method, "method": method, "registerOptions": it})).collect();
    if !all.is_empty() {
        client.ask("client/registerCapability", json!({"registrations": all}));
    }
}
