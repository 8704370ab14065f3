//! From a test in which the versions differ to a small one that shows it every time, and that a client could write.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::change::is_public;
use super::observe::{Disagreement, is_accident};
use super::tester::{CAREFUL, FEW_REPEATS, QUICK, REPEATS, TestRuns, Tester};
use super::translation::callable_of;
use crate::diagnostic::Result;
use crate::symbol::{Symbol, sym};
use crate::testgen::{Action, Callable, Input, Jvm, Mode, Outcome, Run, Statement, Test};
use crate::versions::owner;

/// This long after the budget, a slow test is repeated only a few times.
const LAST_CALL: Duration = Duration::from_secs(8);

pub type Witness = (TestRuns, Disagreement);

/// The first statement that neither version was meant for. What it leaves half done is no behaviour to keep.
fn first_misuse(tried: &TestRuns) -> Option<usize> {
    tried.runs[0]
        .outcomes
        .iter()
        .zip(&tried.runs[1].outcomes)
        .position(|(old, new)| is_accident(old) && is_accident(new))
}

fn nulls(test: &Test) -> usize {
    test.statements.iter().flat_map(|it| &it.inputs).filter(|input| **input == Input::Null).count()
}

impl Tester<'_> {
    fn try_out(&self, jvm: &mut Jvm, test: &Test, mode: Mode) -> Result<Option<TestRuns>> {
        self.run(jvm, &self.translations[0].translate(test), mode)
    }

    /// The minimised test, if it has a disagreement that comes from the change and from nothing else.
    pub(super) fn confirm(&self, jvm: &mut Jvm, tried: &TestRuns) -> Result<Option<Witness>> {
        let mut tried = tried.clone();
        while let Some(misuse) = first_misuse(&tried).filter(|_| !self.disagreements(&tried).is_empty()) {
            let Some(rest) = self.try_out(jvm, &tried.tests[0].without(misuse), CAREFUL)? else { return Ok(None) };
            tried = rest;
        }
        if self.repeated(jvm, &tried, CAREFUL, FEW_REPEATS)?.is_none() {
            return Ok(None);
        }
        let least = self.minimised(jvm, tried.tests[0].clone())?;
        let mut forms = Vec::from_iter(self.try_out(jvm, &least, CAREFUL)?);
        // A difference deep inside a result is best shown by the calls that lead to it.
        if let Some(spelt_out) = forms.first().and_then(|least| self.spelt_out(least)) {
            forms.splice(..0, self.try_out(jvm, &spelt_out, CAREFUL)?);
        }
        // Minimising may have drifted to a difference by chance; then the test stays as it was.
        for tried in forms.into_iter().chain([tried]) {
            if let Some(disagreement) = self.repeated(jvm, &tried, CAREFUL, REPEATS)?
                && first_misuse(&tried).is_none()
                && !self.is_near_limit(jvm, &tried)?
                && !self.looks_up_a_name(jvm, &tried)?
            {
                return Ok(Some((tried, disagreement)));
            }
        }
        Ok(None)
    }

    fn minimised(&self, jvm: &mut Jvm, test: Test) -> Result<Test> {
        let most_nulls = nulls(&test);
        let mut holds = |test: &Test, mode: Mode| match self.try_out(jvm, test, mode)? {
            Some(tried) if first_misuse(&tried).is_none() => self.repeated(jvm, &tried, mode, 1).map(|it| it.is_some()),
            _ => Ok(false),
        };
        // Loading the classes anew takes far longer than a test.
        let mode = if holds(&test, QUICK)? && holds(&test, QUICK)? { QUICK } else { CAREFUL };
        test.minimised(|shorter| Ok(!self.is_overdue() && nulls(shorter) <= most_nulls && holds(shorter, mode)?))
    }

    /// The test with a statement for each step to its first disagreement, if that is in a view.
    fn spelt_out(&self, tried: &TestRuns) -> Option<Test> {
        let found = self.disagreements(tried).into_iter().next().filter(|found| !found.path.is_empty())?;
        let (mut test, mut last) = (tried.tests[0].clone(), found.statement? - 1);
        let mut append = |callable: Arc<Callable>, mut inputs: Vec<Input>| {
            let wanted = callable.input_types().next().unwrap_or(callable.class);
            if test.statements[last].callable.result != wanted {
                let cast = Callable::compound(Action::Cast, wanted, vec![sym!("java.lang.Object")]);
                test.statements.push(Statement { callable: cast, inputs: vec![Input::Variable(last)] });
                last = test.statements.len() - 1;
            }
            inputs.insert(0, Input::Variable(last));
            test.statements.push(Statement { callable, inputs });
            last = test.statements.len() - 1;
        };
        let of_list = |name: Symbol, parameters: Vec<Symbol>, result: Symbol| {
            let (action, class) = (Action::Call, sym!("java.util.List"));
            Arc::new(Callable { action, class, name, receiver: Some(class), parameters, result, is_overloaded: false })
        };
        for step in found.path.split(' ') {
            match (step.strip_prefix('['), self.getter(step)) {
                (_, Some(getter)) => append(callable_of(self.translations[0].from, getter, owner(getter)), Vec::new()),
                (Some("count"), _) => append(of_list(sym!("size"), Vec::new(), sym!("int")), Vec::new()),
                (index, _) => {
                    let get = of_list(sym!("get"), vec![sym!("int")], sym!("java.lang.Object"));
                    append(get, vec![Input::Integer(b'I', index?.parse().ok()?)]);
                }
            }
        }
        Some(test)
    }

    /// The first disagreement that comes again each time, with the same values. The versions take turns, so that a
    /// clock which has moved on shows in both.
    pub(super) fn repeated(
        &self,
        jvm: &mut Jvm,
        tried: &TestRuns,
        mode: Mode,
        times: usize,
    ) -> Result<Option<Disagreement>> {
        let mut steady = self.disagreements(tried);
        for done in 0..times {
            if steady.is_empty() || done >= FEW_REPEATS && Instant::now() > self.deadline + LAST_CALL {
                break;
            }
            let again = self.run(jvm, &tried.tests, mode)?;
            let again: FxHashSet<_> = again.iter().flat_map(|again| self.disagreements(again)).collect();
            steady.retain(|it| again.contains(it));
        }
        Ok(steady.into_iter().next())
    }

    /// Whether the versions agree once each is given its own name for what was renamed, as for an enum's `valueOf`.
    fn looks_up_a_name(&self, jvm: &mut Jvm, tried: &TestRuns) -> Result<bool> {
        let Some(swapped) = self.renamed_words.swapped(&tried.tests[1]) else { return Ok(false) };
        let again = self.run(jvm, &[tried.tests[0].clone(), swapped], CAREFUL)?;
        Ok(again.is_some_and(|again| self.disagreements(&again).is_empty()))
    }

    /// One version ran out of fuel or stack where the other nearly did, which shows no endless loop.
    fn is_near_limit(&self, jvm: &mut Jvm, tried: &TestRuns) -> Result<bool> {
        let threw =
            |run: &Run, class: &str| run.outcomes.iter().any(|it| matches!(it, Outcome::Threw(own) if own == class));
        let overflows = |run: &Run| threw(run, "java.lang.StackOverflowError");
        let is_exhausted = |run: &Run| overflows(run) || run.outcomes.contains(&Outcome::OutOfFuel);
        // Which version is the first to fill a heap that both share is chance.
        if tried.runs.iter().any(|run| threw(run, "java.lang.OutOfMemoryError")) {
            return Ok(true);
        }
        let Some(finisher) = tried.runs.iter().position(|run| !is_exhausted(run)) else { return Ok(true) };
        let short = Mode { fuel: if overflows(&tried.runs[1 - finisher]) { 2_000 } else { 100_000 }, ..QUICK };
        Ok(is_exhausted(&tried.runs[1 - finisher])
            && jvm.run(self.subjects[finisher], &tried.tests[finisher], short)?.is_none_or(|run| is_exhausted(&run)))
    }

    /// The members in a test that no client can use, and that the program's own code does. That code may never pass
    /// them what the test does.
    pub(super) fn internals(&self, test: &Test) -> Vec<Symbol> {
        let (translation, callers) = (&self.translations[0], &self.change.callers[0]);
        let used = test.statements.iter().filter(|_| self.change.has_public_way && !self.trusts_internals);
        let members = used.filter_map(|it| Some((it.callable.class, translation.member(&it.callable)?)));
        let is_called = |member| {
            !crate::versions::is_method(member) || callers.of(member).iter().any(|&it| self.subjects[0].has_code(it))
        };
        let internal =
            members.filter(|&(class, member)| !is_public(translation.from, class, member) && is_called(member));
        internal.map(|(_, member)| member).collect()
    }

    /// Whether a difference that only `internals` show is likely to reach a client. It is not if the test passes
    /// null, or if their callers have changed with them.
    pub(super) fn is_worth_a_doubt(&self, tried: &TestRuns, internals: &[Symbol]) -> bool {
        let test = &tried.tests[0];
        let is_object = |at: usize| matches!(&tried.runs[0].outcomes[at], Outcome::Returned(value) if value != "null");
        let passes_null = nulls(test) > 0 || !test.statements.iter().flat_map(Statement::variables).all(is_object);
        let changed = &self.change.changed[0];
        let callers = internals.iter().filter(|it| changed.contains(it)).flat_map(|&it| self.change.callers[0].of(it));
        !passes_null && !callers.into_iter().any(|caller| changed.contains(caller))
    }
}
