//! A client of the Language Server Protocol's base layer: JSON-RPC with a length header, over a child's streams.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const MESSAGE_LIMIT: u64 = 64 << 20;

pub struct Server {
    child: Child,
    input: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
}

impl Server {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were asked for");
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        Ok(Self { child, input, messages, last_id: 0 })
    }

    pub fn notify(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}))
    }

    /// The result, or the error that the server answered with.
    pub fn request(&mut self, method: &str, params: Value, limit: Duration) -> io::Result<Result<Value, String>> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))?;
        let mut response = self.wait_for(limit, |message| message["id"] == id && message["method"].is_null())?;
        Ok(match response["error"]["message"].as_str() {
            Some(error) => Err(error.to_owned()),
            None => Ok(response["result"].take()),
        })
    }

    /// Skips other messages, and answers the server's own requests with nothing.
    pub fn wait_for(&mut self, limit: Duration, is_wanted: impl Fn(&Value) -> bool) -> io::Result<Value> {
        let deadline = Instant::now() + limit;
        loop {
            let message = self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let message = message.map_err(|error| match error {
                RecvTimeoutError::Timeout => io::Error::other(format!("no answer within {limit:?}")),
                RecvTimeoutError::Disconnected => io::Error::other("the server has ended"),
            })?;
            if is_wanted(&message) {
                return Ok(message);
            }
            if message["method"].is_string() && !message["id"].is_null() {
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], "result": null}))?;
            }
        }
    }

    fn send(&mut self, message: Value) -> io::Result<()> {
        let text = message.to_string();
        self.input.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Its workspace is scratch, so it has nothing to save.
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut length = None;
    loop {
        let mut line = String::new();
        output.read_line(&mut line).ok().filter(|&read| read > 0)?;
        match (line.trim().split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok()
            }
            (None, Some(length)) if line.trim().is_empty() => {
                return serde_json::from_reader(output.take(MESSAGE_LIMIT.min(length))).ok();
            }
            _ => {}
        }
    }
}
