//! A guarded JVM that stays warm for many tests, and is started again if one ends it.

use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::guards::guarded_base;
use super::subject::Subject;
use super::test::{Action, Input, Test};
use crate::classfile::Jdk;
use crate::diagnostic::{Diagnostic, Result};
use crate::facts::names::{class_of, member_name};
use crate::jvm::wire::{Message, Receive};
use crate::jvm::{Support, option, scratch_folder};
use crate::progress::Progress;
use crate::symbol::Symbol;

// The numbers of `jvm/runtime/rolecall/Runner.java`.
const OPEN: i32 = 2;
const RUN: i32 = 3;
pub(super) const NEEDS_CLASS: i32 = 1;

const OPTIONS: [&str; 10] = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:+SuppressFatalErrorMessage",
    "-XX:-CreateCoredumpOnCrash",
    "-Xlog:disable",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
];
const START_LIMIT: Duration = Duration::from_secs(120);
const TEST_LIMIT: Duration = Duration::from_secs(10);
/// The least time that a test gets, as the machine may be busy.
pub(super) const GRACE: Duration = Duration::from_secs(3);
/// How many subjects one JVM keeps loaded.
const SUBJECTS_KEPT: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    /// With its classes loaded anew and the scratch folder emptied, as if nothing had run before.
    pub is_fresh: bool,
    pub records: bool,
    /// Describes results and final states, and keeps what is printed.
    pub observes: bool,
    /// How many lines and branches it may run.
    pub fuel: i32,
    /// After this long, any wait or sleep is interrupted.
    pub patience: Duration,
}

impl Mode {
    pub const SEARCH: Self =
        Self { is_fresh: false, records: false, observes: false, fuel: 200_000, patience: Duration::from_millis(30) };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// With a description of the result, if the run observes.
    Returned(String),
    /// With the exception's class.
    Threw(String),
    /// It asked to end the JVM, with this status.
    Exited(String),
    /// The test's fuel ran out here or before.
    OutOfFuel,
    /// The subject has no such class or member.
    Missing,
}

#[derive(Clone, Debug)]
pub struct Run {
    /// One for each statement.
    pub outcomes: Vec<Outcome>,
    /// What each statement's result holds at the end, or its exception's message, if the run observes.
    pub states: Vec<String>,
    /// What else a client can get out of the results, by the way there, as `jvm/runtime/rolecall/Explorer.java` writes it.
    pub views: Vec<(String, String)>,
    /// A line for each file in the scratch folder at the end, if the run observes.
    pub files: String,
    pub stdout: String,
    pub stderr: String,
    /// A binary trace, if the run records.
    pub trace: Vec<u8>,
    pub(super) near: FxHashMap<u32, f64>,
}

struct Process {
    /// With the time at which it is to be killed.
    child: Arc<Mutex<(Child, Option<Instant>)>>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    subjects: Vec<i32>,
    folder: TempDir,
}

pub struct Jvm {
    support: Support,
    patch: PathBuf,
    heap_mib: usize,
    pub(super) stack_mib: Option<usize>,
    process: Option<Process>,
    /// A test that hangs is not waited for much beyond this.
    pub deadline: Option<Instant>,
}

impl Jvm {
    /// Nothing is started until there is work. `cache` is as [`crate::jvm::cache_or`] gives it.
    pub fn new(jdk: &Jdk, cache: &Path, heap_mib: usize, progress: &dyn Progress) -> Result<Self> {
        let support = Support::prepare(jdk, cache, progress)?;
        Ok(Self { patch: guarded_base(&support)?, support, heap_mib, stack_mib: None, process: None, deadline: None })
    }

    /// One like it, for another thread.
    pub fn another(&self) -> Self {
        Self { support: self.support.clone(), patch: self.patch.clone(), process: None, ..*self }
    }

    fn start(&self) -> Result<Process> {
        let folder = scratch_folder()?;
        let (work, log) = (folder.path().join("work"), folder.path().join("log"));
        let errors = std::fs::create_dir(&work).and_then(|()| std::fs::File::create(&log));
        let mut java = self.support.tool("java");
        java.args(OPTIONS).arg(format!("-Xmx{}m", self.heap_mib)).arg(option("--patch-module=java.base=", &self.patch));
        java.args(self.stack_mib.map(|size| format!("-Xss{size}m")));
        java.args([option("-Djava.io.tmpdir=", &work), option("-Duser.home=", &work)]);
        java.arg("-cp")
            .arg(self.support.jar())
            .args(["rolecall.Runner", &std::process::id().to_string()])
            .current_dir(&work);
        let child = errors.and_then(|errors| java.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors).spawn());
        let mut child = child.map_err(|error| Diagnostic::io("run", &self.support.jdk.tool("java"), error))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let child = Arc::new(Mutex::new((child, None)));
        let watched = Arc::downgrade(&child);
        std::thread::spawn(move || watch(&watched));
        let mut process = Process { child, input, output: BufReader::new(output), subjects: Vec::new(), folder };
        match process.exchange(&Message::default(), START_LIMIT, |_| Ok(())) {
            Ok(()) => Ok(process),
            Err(_) => Err(Diagnostic::error("jvm", format!("the JVM for tests did not start: {}", process.log_tail()))),
        }
    }

    /// Sends a command and reads its answer. If that fails, the JVM is gone, and the inner error says why.
    pub(super) fn command<T>(
        &mut self,
        message: &Message,
        limit: Duration,
        read: impl FnOnce(&mut dyn Read, &mut dyn Write) -> io::Result<T>,
    ) -> Result<Result<T, String>> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let answer = process.exchange(message, limit, |process| read(&mut process.output, &mut process.input));
        let answer = answer.map_err(|_| process.log_tail());
        self.process = answer.is_ok().then_some(process);
        Ok(answer)
    }

    /// Loads the subject anew, so that nothing is left of the static state that earlier tests made.
    pub fn open(&mut self, subject: &Subject) -> Result<()> {
        let mut kept = self.process.as_mut().map(|process| std::mem::take(&mut process.subjects)).unwrap_or_default();
        kept.retain(|&number| number != subject.number);
        let dropped = if kept.len() >= SUBJECTS_KEPT { kept.remove(0) } else { -1 };
        let mut message = Message::default();
        message.int(OPEN).int(subject.number).int(dropped).int(subject.probes as i32);
        message.list(&subject.roots, |message, root| message.text(&root.to_string_lossy()));
        message
            .list(&subject.getters, |message, it| message.text(class_of(it.as_str())).text(member_name(it.as_str())));
        match (self.command(&message, START_LIMIT, |_, _| Ok(()))?, &mut self.process) {
            (Ok(()), Some(process)) => process.subjects = kept.into_iter().chain([subject.number]).collect(),
            // An earlier test's thread may have ended it since.
            _ if !kept.is_empty() || dropped >= 0 => return self.open(subject),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn open_once(&mut self, subject: &Subject) -> Result<()> {
        let is_open = self.process.as_ref().is_some_and(|process| process.subjects.contains(&subject.number));
        if is_open { Ok(()) } else { self.open(subject) }
    }

    /// None if the test hung or ended the JVM.
    pub fn run(&mut self, subject: &Subject, test: &Test, mode: Mode) -> Result<Option<Run>> {
        self.open_once(subject)?;
        let mut message = Message::default();
        let flags = i32::from(mode.is_fresh) | i32::from(mode.records) << 1 | i32::from(mode.observes) << 2;
        message.int(RUN).int(subject.number).int(flags).int(mode.fuel).int(mode.patience.as_millis() as i32);
        write_test(&mut message, test);
        let read = |answers: &mut dyn Read, questions: &mut dyn Write| read_run(answers, questions, subject, test);
        let left = self.deadline.map_or(TEST_LIMIT, |deadline| deadline.saturating_duration_since(Instant::now()));
        Ok(self.command(&message, left.clamp(GRACE, TEST_LIMIT), read)?.ok())
    }
}

fn watch(child: &Weak<Mutex<(Child, Option<Instant>)>>) {
    while let Some(child) = child.upgrade() {
        if let (child, Some(deadline)) = &mut *child.lock().unwrap_or_else(PoisonError::into_inner)
            && *deadline < Instant::now()
        {
            // It fails only if the JVM has ended already.
            let _ = child.kill();
        }
        drop(child);
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Process {
    /// The JVM ends each answer with a zero, when it is ready for the next command.
    fn exchange<T>(
        &mut self,
        message: &Message,
        limit: Duration,
        read: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        self.child.lock().unwrap_or_else(PoisonError::into_inner).1 = Some(Instant::now() + limit);
        self.input.write_all(&message.0)?;
        let answer = read(self)?;
        let is_ready = self.output.int()? == 0;
        self.child.lock().unwrap_or_else(PoisonError::into_inner).1 = None;
        if is_ready { Ok(answer) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn log_tail(&self) -> String {
        let log = std::fs::read(self.folder.path().join("log")).unwrap_or_default();
        String::from_utf8_lossy(&log[log.len().saturating_sub(1000)..]).trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let child = &mut self.child.lock().unwrap_or_else(PoisonError::into_inner).0;
        // Both fail only if it has ended already.
        let _ = child.kill().and_then(|()| child.wait());
    }
}

fn write_test(message: &mut Message, test: &Test) {
    message.list(&test.statements, |message, statement| {
        let callable = &*statement.callable;
        let outer = callable.receiver.filter(|_| callable.action == Action::New);
        let parameters: Vec<&str> = outer.iter().chain(&callable.parameters).map(|name| name.as_str()).collect();
        message.int(callable.action as i32).text(callable.class.as_str()).text(callable.name.as_str());
        message.text(&parameters.join(",")).int(callable.receiver.is_some().into());
        message.list(&statement.inputs, |message, input| match input {
            Input::Null => message.int(b'N'.into()),
            Input::Variable(index) => message.int(b'V'.into()).count(*index),
            Input::Integer(letter, number) => message.int((*letter).into()).raw(&number.to_be_bytes()),
            Input::Float(letter, number) => message.int((*letter).into()).raw(&number.to_be_bytes()),
            Input::Text(text) => message.int(b'T'.into()).text(text),
            Input::Class(class) => message.int(b'L'.into()).text(class.as_str()),
        })
    });
}

pub(super) fn serve_class(mut answers: &mut dyn Read, questions: &mut dyn Write, subject: &Subject) -> io::Result<()> {
    let (bytes, unit) = &*subject.serve(Symbol::intern(&answers.text()?));
    questions
        .write_all(&Message::default().bytes(bytes).int(unit.is_some().into()).raw(unit.as_deref().unwrap_or(&[])).0)
}

fn read_run(mut answers: &mut dyn Read, questions: &mut dyn Write, subject: &Subject, test: &Test) -> io::Result<Run> {
    while answers.int()? == NEEDS_CLASS {
        serve_class(answers, questions, subject)?;
    }
    let (mut outcomes, mut states, mut near) = (Vec::new(), Vec::new(), FxHashMap::default());
    for _ in &test.statements {
        outcomes.push(match (answers.int()?, answers.text()?) {
            (0, value) => Outcome::Returned(value),
            (1, exception) => Outcome::Threw(exception),
            (2, status) => Outcome::Exited(status),
            (3, _) => Outcome::OutOfFuel,
            _ => Outcome::Missing,
        });
        states.push(answers.text()?);
    }
    let views = (0..answers.int()?).map(|_| Ok((answers.text()?, answers.text()?))).collect::<io::Result<_>>()?;
    for _ in 0..answers.int()? {
        let (probe, mut distance) = (answers.int()?, [0; 8]);
        answers.read_exact(&mut distance)?;
        near.insert(probe as u32, f64::from_be_bytes(distance));
    }
    let (stdout, stderr, files) = (answers.text()?, answers.text()?, answers.text()?);
    Ok(Run { outcomes, states, views, files, near, stdout, stderr, trace: answers.part()? })
}
