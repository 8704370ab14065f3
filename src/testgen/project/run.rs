//! Running a test class in the guarded JVM; `jvm/runtime/rolecall/ProjectTests.java` is the other end.

use std::io::{self, Read, Write};
use std::time::Duration;

use super::TestClass;
use crate::diagnostic::{Diagnostic, Result};
use crate::jvm::wire::{Message, Receive};
use crate::testgen::jvm::{GRACE, Jvm, NEEDS_CLASS, serve_class};
use crate::testgen::subject::Subject;

const RUN_CLASS: i32 = 4;
const TEST_ENDED: i32 = 2;
/// A test that waits for longer than this is interrupted.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    /// It uses a class or a member that is not there.
    Unlinked,
    /// It ran out of fuel or memory.
    Spent,
    /// It waited too long, or met a guard.
    Stopped,
}

#[derive(Clone, Debug)]
pub struct TestResult {
    /// What its framework calls it.
    pub id: String,
    pub status: Status,
    /// The exception, if it did not pass.
    pub failure: String,
    pub fuel_burnt: i32,
    /// The watched probes that it reached.
    pub reached: Vec<u32>,
    /// A binary trace, if the run records.
    pub trace: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct TestRun<'r> {
    pub class: &'r TestClass,
    /// The id of the one test to run, or `#` before each of the names of some methods; empty for all.
    pub only: &'r str,
    pub watched: &'r [u32],
    /// How many lines and branches each test may run.
    pub fuel: i32,
    /// No test is begun after this long.
    pub time: Duration,
    /// With the classes loaded anew.
    pub is_fresh: bool,
    pub records: bool,
}

impl Jvm {
    /// Shows `each` every test as it ends. Returns a warning if the class could not be run.
    pub fn run_tests(
        &mut self,
        subject: &Subject,
        run: TestRun,
        each: &mut dyn FnMut(TestResult),
    ) -> Result<Option<Diagnostic>> {
        self.open_once(subject)?;
        let mut message = Message::default();
        message.int(RUN_CLASS).int(subject.number).int(i32::from(run.is_fresh) | i32::from(run.records) << 1);
        message.int(run.fuel).int(PATIENCE.as_millis() as i32).int(run.time.as_millis().try_into().unwrap_or(i32::MAX));
        message.text(&run.class.folder.to_string_lossy()).int(run.class.framework as i32);
        message.text(run.class.name.as_str()).text(run.only).list(run.watched, |message, &it| message.int(it as i32));
        let read = |mut answers: &mut dyn Read, questions: &mut dyn Write| loop {
            match answers.int()? {
                NEEDS_CLASS => serve_class(answers, questions, subject)?,
                TEST_ENDED => each(read_result(answers)?),
                _ => return answers.text(),
            }
        };
        let problem = self.command(&message, run.time + GRACE, read)?;
        Ok(problem.ok().filter(|cause| !cause.is_empty()).map(|cause| {
            Diagnostic::warning("tests-not-run", format!("the tests of {} cannot be run: {cause}", run.class.name))
                .help("fetch their libraries with `rolecall resolve`, or give them with --classpath")
        }))
    }
}

fn read_result(mut answers: &mut dyn Read) -> io::Result<TestResult> {
    let id = answers.text()?;
    let statuses = [Status::Passed, Status::Failed, Status::Unlinked, Status::Spent];
    let status = statuses.get(answers.int()? as usize).copied().unwrap_or(Status::Stopped);
    let (failure, fuel_burnt) = (answers.text()?, answers.int()?);
    let reached = (0..answers.int()?).map(|_| Ok(answers.int()? as u32)).collect::<io::Result<_>>()?;
    Ok(TestResult { id, status, failure, fuel_burnt, reached, trace: answers.part()? })
}
