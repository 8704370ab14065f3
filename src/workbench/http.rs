//! The server: who may ask, and the two things that can be asked for, the page and an answer.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::lookups::Lookup;
use super::questions::Question;
use super::state::{Job, Shared};
use crate::diagnostic::{Diagnostic, Result, without_panic};
use crate::limits::STACK_BYTES;
use crate::render::page;

/// A browser keeps unsaved work by port, so the same one is tried first.
const USUAL_PORT: u16 = 7653;
const BODY_LIMIT: usize = 16 << 20;
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

pub struct Started {
    pub address: String,
    /// It leads to the address once. Other users can read a browser's command line, so that gets no token.
    pub invitation: String,
}

struct Server {
    shared: Arc<Shared>,
    port: u16,
    token: String,
    invitation: String,
    is_invited: AtomicBool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Asked {
    Lookup(Lookup),
    Question(Question),
}

fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Diagnostic::error("io", format!("cannot make a token: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Takes as long wherever the two differ.
fn is_same(given: &str, secret: &str) -> bool {
    given.len() == secret.len() && given.bytes().zip(secret.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b)) == 0
}

/// Serves on a thread of its own.
pub fn start(shared: &Arc<Shared>) -> Result<Started> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let failed = |error: std::io::Error| {
        let port = shared.options.port.map(|port| format!(" on port {port}")).unwrap_or_default();
        Diagnostic::error("io", format!("cannot listen{port}: {error}")).help("`--port 0` picks a free port")
    };
    let listener = shared.options.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(failed)?;
    let port = listener.set_nonblocking(true).and_then(|()| listener.local_addr()).map_err(failed)?.port();
    let (token, invitation, is_invited) = (secret()?, secret()?, shared.options.opens_browser.into());
    let [address, link] = [("token", &token), ("invitation", &invitation)]
        .map(|(name, secret)| format!("http://{}:{port}/?{name}={secret}", Ipv4Addr::LOCALHOST));
    let server = Arc::new(Server { shared: shared.clone(), port, token, invitation, is_invited });
    let routes = Router::new().route("/", get(show_page)).route("/answer", post(answer));
    let guard = middleware::from_fn_with_state(server.clone(), guard);
    let routes = routes.layer(DefaultBodyLimit::max(BODY_LIMIT)).layer(guard).with_state(server);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_all().thread_stack_size(STACK_BYTES).build().map_err(failed)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) }).map_err(failed)?;
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, routes).into_future()));
    Ok(Started { address, invitation: link })
}

impl Server {
    /// What a request gets in the place of its answer, unless it comes from our page and has the token.
    fn refusal(&self, request: &Request) -> Option<Response> {
        let text = |name| request.headers().get(name).map(|it: &HeaderValue| it.to_str().unwrap_or_default());
        let pairs = || request.uri().query().unwrap_or_default().split('&');
        let has = |name, secret| pairs().filter_map(|it| it.strip_prefix(name)).any(|given| is_same(given, secret));
        let host = text(header::HOST).unwrap_or_default();
        let is_ours = ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port));
        if !is_ours || text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            Some((StatusCode::FORBIDDEN, "The workbench answers only its own page.").into_response())
        } else if has("token=", &self.token) {
            None
        } else if has("invitation=", &self.invitation) && self.is_invited.swap(false, Relaxed) {
            Some(Redirect::to(&format!("/?token={}", self.token)).into_response())
        } else {
            Some((StatusCode::FORBIDDEN, "Open the whole address that `rolecall serve` printed.").into_response())
        }
    }
}

async fn guard(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let mut response = match server.refusal(&request) {
        Some(refusal) => refusal,
        None => next.run(request).await,
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn show_page(State(server): State<Arc<Server>>) -> Response {
    match secret() {
        Ok(nonce) => Html(page::html(&server.shared.documents.title(), &nonce, None)).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

/// A question that nobody waits for any more is stopped.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

async fn answer(State(server): State<Arc<Server>>, Json(asked): Json<Asked>) -> Json<Value> {
    let shared = server.shared.clone();
    let answer = match asked {
        Asked::Lookup(it) => tokio::task::spawn_blocking(move || without_panic(|| it.answer(&shared))).await.ok(),
        Asked::Question(question) => {
            let (cancel, (reply, answer)) = (CancelOnDrop(Arc::default()), tokio::sync::oneshot::channel());
            let work = Box::new(|service: &mut _, shared: &_| question.answer(service, shared));
            _ = shared.jobs.send(Some(Job { cancel: cancel.0.clone(), work, reply }));
            answer.await.ok()
        }
    };
    Json(match answer.unwrap_or_else(|| Err(Diagnostic::error("cancelled", "the server is ending"))) {
        Ok(answer) => Value::from_iter([("answer", answer)]),
        Err(error) => json!({"problems": page::problems([&error])}),
    })
}
