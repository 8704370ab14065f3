//! Reads the editor's messages, and keeps its texts.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;

use lsp_server::{Message, Notification, Request, RequestId, Response};
use serde_json::{Value as Json, json};

use super::documents::{Document, Shared, path_of};
use super::text;
use super::worker::Task;
use crate::diagnostic::{Diagnostic, Result, without_panic};

/// Whether the editor asked for a shutdown before it left.
pub fn dispatch(messages: impl Iterator<Item = Message>, shared: &Shared, tasks: &Sender<Task>) -> bool {
    let mut is_shut_down = false;
    for message in messages {
        let task = match message {
            Message::Notification(it) if it.method == "exit" => break,
            Message::Notification(notification) => take_note(shared, notification),
            Message::Request(request) => {
                is_shut_down |= request.method == "shutdown";
                route(shared, request)
            }
            Message::Response(response) => follow_choice(shared, &response),
        };
        if let Some(task) = task {
            let state = shared.state();
            _ = tasks.send(task);
            state.chore.iter().filter(|it| it.yields).for_each(|it| it.cancel.store(true, Relaxed));
        }
    }
    let state = shared.state();
    _ = tasks.send(Task::End);
    state.chore.iter().map(|it| &it.cancel).chain(state.requests.values()).for_each(|it| it.store(true, Relaxed));
    is_shut_down
}

fn take_note(shared: &Shared, Notification { method, params }: Notification) -> Option<Task> {
    let uri = params["textDocument"]["uri"].as_str();
    let text = match method.as_str() {
        "textDocument/didOpen" => params["textDocument"]["text"].as_str()?,
        "textDocument/didChange" => params["contentChanges"].as_array()?.last()?["text"].as_str()?,
        "textDocument/didClose" => return shared.state().documents.remove(&path_of(uri?)?).map(Task::Closed),
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => return Some(Task::Saved),
        "$/cancelRequest" => {
            cancel(shared, serde_json::from_value(params["id"].clone()).ok()?);
            return None;
        }
        _ => return None,
    };
    let document = Document::new(uri?, text)?;
    let path = document.path.clone();
    if shared.state().documents.insert(path.clone(), document).is_some() {
        let counts = std::mem::take(&mut shared.state().counts);
        counts.into_iter().for_each(|id| cancel(shared, id));
    }
    Some(Task::Edited(path))
}

fn cancel(shared: &Shared, id: RequestId) {
    let Some(flag) = shared.state().requests.remove(&id) else { return };
    flag.store(true, Relaxed);
    shared.client.reply(id, Err(Diagnostic::error("cancelled", "cancelled")));
}

fn route(shared: &Shared, request: Request) -> Option<Task> {
    let Some(answer) = without_panic(|| Ok(at_once(shared, &request))).unwrap_or_else(|error| Some(Err(error))) else {
        let cancel = Arc::default();
        shared.state().requests.insert(request.id.clone(), Arc::clone(&cancel));
        shared.state().counts.extend((request.params["command"] == text::COUNT_ROWS).then(|| request.id.clone()));
        return Some(Task::Request(request, cancel));
    };
    shared.client.reply(request.id, answer);
    None
}

/// None if it takes the service.
fn at_once(shared: &Shared, Request { method, params, .. }: &Request) -> Option<Result<Json>> {
    let document = shared.document(&params["textDocument"]["uri"]);
    let name = method.strip_prefix("textDocument/");
    let is_reading = || shared.state().chore.as_ref().is_some_and(|it| !it.yields);
    Some(match (name, document.as_ref().and_then(|it| Some((it, it.kind?)))) {
        (None, _) if method == "workspace/executeCommand" => return None,
        (None, _) if method == "shutdown" => Ok(Json::Null),
        (Some("formatting"), Some((document, kind))) => Ok(text::formatting(document, kind)),
        (Some("documentSymbol"), Some((document, kind))) => Ok(text::outline(document, kind)),
        (Some("semanticTokens/full"), Some((document, kind))) => Ok(text::semantic_tokens(document, kind)),
        (Some("codeLens"), Some((document, kind))) => Ok(text::row_lenses(document, kind)),
        (Some("codeAction"), _) => Ok(super::problems::fixes(params)),
        (Some("completion" | "hover" | "definition" | "references" | "rename"), Some(_)) => return None,
        // An editor may show no hover until all of its servers have answered.
        (Some("hover"), None) if is_reading() => Ok(Json::Null),
        (Some("hover" | "codeLens"), None) if document.as_ref().is_some_and(Document::is_java) => return None,
        (Some(_), _) => Ok(Json::Null),
        (None, _) => Err(Diagnostic::error("unknown-method", format!("rolecall does not answer `{method}`"))),
    })
}

fn follow_choice(shared: &Shared, response: &Response) -> Option<Task> {
    let (_, places) = shared.state().choice.take_if(|(id, _)| *id == response.id)?;
    let place = places.get(json!(response)["result"]["title"].as_str()?)?;
    shared
        .client
        .ask("window/showDocument", json!({"uri": place["uri"], "selection": place["range"], "takeFocus": true}));
    None
}
