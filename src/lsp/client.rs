//! The editor: what it can do, and the messages that it is sent.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value as Json, json};

use crate::diagnostic::{Diagnostic, Result};

pub struct Client {
    send: Box<dyn Fn(Message) + Send + Sync>,
    capabilities: Json,
    requests: AtomicI32,
}

/// The message, and a line for each piece of help.
pub fn wording(diagnostic: &Diagnostic) -> String {
    itertools::join([diagnostic.message()].into_iter().chain(diagnostic.remarks()), "\n")
}

impl Client {
    pub fn new(send: Box<dyn Fn(Message) + Send + Sync>, capabilities: Json) -> Self {
        Self { send, capabilities, requests: AtomicI32::default() }
    }

    /// `capability` is a path such as `/window/workDoneProgress`.
    pub fn can(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability) == Some(&Json::Bool(true))
    }

    pub fn tell(&self, method: &str, params: Json) {
        (self.send)(Notification::new(method.into(), params).into());
    }

    pub fn ask(&self, method: &str, params: Json) -> RequestId {
        let id = RequestId::from(self.requests.fetch_add(1, Relaxed));
        (self.send)(Request::new(id.clone(), method.into(), params).into());
        id
    }

    pub fn reply(&self, id: RequestId, result: Result<Json>) {
        let code = |error: &Diagnostic| match error.code() {
            "cancelled" => ErrorCode::RequestCanceled,
            "unknown-method" => ErrorCode::MethodNotFound,
            "bad-request" => ErrorCode::InvalidParams,
            _ => ErrorCode::RequestFailed,
        };
        let response = match result {
            Ok(answer) => Response::new_ok(id, answer),
            Err(error) => Response::new_err(id, code(&error) as i32, wording(&error)),
        };
        (self.send)(response.into());
    }

    pub fn show(&self, text: &str, is_warning: bool) {
        self.tell("window/showMessage", json!({"type": if is_warning { 2 } else { 3 }, "message": text}));
    }

    pub fn renew_lenses(&self) {
        if self.can("/workspace/codeLens/refreshSupport") {
            self.ask("workspace/codeLens/refresh", Json::Null);
        }
    }

    /// Shows `title` in the editor's status line for as long as `job` takes.
    pub fn during<T>(&self, title: &str, job: impl FnOnce() -> T) -> T {
        if !self.can("/window/workDoneProgress") {
            return job();
        }
        let token = format!("rolecall-{}", self.requests.load(Relaxed));
        self.ask("window/workDoneProgress/create", json!({"token": token}));
        self.tell("$/progress", json!({"token": token, "value": {"kind": "begin", "title": title}}));
        let result = job();
        self.tell("$/progress", json!({"token": token, "value": {"kind": "end"}}));
        result
    }
}
