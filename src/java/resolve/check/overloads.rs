//! Choosing among overloads: three phases of applicability, then the most specific (JLS 15.12.2).

use smallvec::SmallVec;

use super::super::attribution::Callee;
use super::Checker;
use super::model::{Candidate, Function, Operand, Search, Waiting};
use crate::java::source::Flags;
use crate::java::types::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Strict,
    Loose,
    Spread,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub candidate: usize,
    phase: Phase,
    /// It was found applicable, and without any assumption.
    pub is_sure: bool,
}

type Choices = SmallVec<[Choice; 4]>;

/// The type of the parameter that takes the argument `at`.
fn parameter_for(parameters: &[Type], at: usize, phase: Phase) -> &Type {
    match parameters {
        [fixed @ .., Type::Array(element)] if phase == Phase::Spread && at >= fixed.len() => element,
        _ => parameters.get(at).unwrap_or(&Type::Unknown),
    }
}

fn has_arity(candidate: &Candidate, arguments: usize, phase: Phase) -> bool {
    match phase {
        Phase::Spread => candidate.method.flags.has(Flags::VARARGS) && candidate.takes(arguments),
        Phase::Strict | Phase::Loose => candidate.method.parameters.len() == arguments,
    }
}

impl<'t> Checker<'t> {
    /// As [`Self::choose`], but where only one method can be meant, the arguments are not looked at.
    pub(super) fn choose_quickly(&mut self, search: &Search<'t>, arguments: &[Operand<'t>]) -> Option<Choice> {
        let mut possible =
            search.candidates.iter().enumerate().filter(|(_, candidate)| candidate.takes(arguments.len()));
        match (possible.next()?, possible.next()) {
            ((candidate, only), None) if !search.is_incomplete && !only.method.flags.has(Flags::VARARGS) => {
                Some(Choice { candidate, phase: Phase::Loose, is_sure: false })
            }
            _ => self.choose(search, arguments),
        }
    }

    pub(super) fn choose(&mut self, search: &Search<'t>, arguments: &[Operand<'t>]) -> Option<Choice> {
        let assumed = self.solver.has_assumed;
        // Captures are approximated, so as a last resort type arguments are ignored.
        let choice = match self.choose_by(search, arguments, false) {
            Ok(None) => self.choose_by(search, arguments, true),
            found => found,
        };
        self.solver.has_assumed = assumed;
        choice.ok()?.filter(|choice| !self.may_be_hidden(search, search.candidates[choice.candidate].method))
    }

    /// Fails if several may be meant.
    fn choose_by(
        &mut self,
        search: &Search<'t>,
        arguments: &[Operand<'t>],
        erases: bool,
    ) -> Result<Option<Choice>, Ambiguous> {
        let mut assumed: Option<Choice> = None;
        for phase in [Phase::Strict, Phase::Loose, Phase::Spread] {
            let applicable = self.applicable(search, arguments, phase, erases);
            if let Some(assumed) = assumed {
                if applicable.iter().any(|other| other.candidate != assumed.candidate) {
                    return Err(Ambiguous);
                }
            } else if !applicable.is_empty() {
                let best = self.most_specific(search, arguments, &applicable).ok_or(Ambiguous)?;
                if best.is_sure {
                    return Ok(Some(Choice { is_sure: !erases, ..best }));
                } else if applicable.len() > 1 {
                    return Err(Ambiguous);
                }
                assumed = Some(best);
            }
        }
        Ok(assumed)
    }

    fn applicable(&mut self, search: &Search<'t>, arguments: &[Operand<'t>], phase: Phase, erases: bool) -> Choices {
        let mut found = Choices::new();
        for (index, candidate) in
            search.candidates.iter().enumerate().filter(|(_, it)| has_arity(it, arguments.len(), phase))
        {
            let mark = self.solver.mark();
            let parameters = match erases {
                true => self.instantiate(search, candidate).0.iter().map(|ty| self.table.erasure(ty)).collect(),
                false => self.instantiate(search, candidate).0,
            };
            let mut is_sure = true;
            let fits = |(at, argument): (usize, &Operand<'t>)| {
                let parameter = parameter_for(&parameters, at, phase);
                self.solver.has_assumed = false;
                let fits = match argument {
                    Operand::Function(_) if erases => self.descriptor(parameter).is_some(),
                    _ => self.fit(argument, parameter, phase != Phase::Strict, &mut Vec::new()),
                };
                is_sure &= !self.solver.has_assumed || self.cannot_decide(search, arguments.len(), at);
                fits
            };
            if arguments.iter().enumerate().all(fits) {
                found.push(Choice { candidate: index, phase, is_sure });
            }
            self.solver.roll_back(mark);
        }
        if found.iter().any(|choice| choice.is_sure && choice.candidate < search.imported_by_name) {
            found.retain(|choice| choice.candidate < search.imported_by_name);
        }
        found
    }

    /// Whether each candidate takes the argument `at` alike, so that its type need not be known.
    fn cannot_decide(&self, search: &Search, count: usize, at: usize) -> bool {
        let possible = search.candidates.iter().filter(|candidate| candidate.takes(count));
        let mut types = possible.map(|Candidate { method, .. }| {
            let fixed =
                method.parameters.len() - usize::from(method.flags.has(Flags::VARARGS)).min(method.parameters.len());
            method.parameters[..fixed].get(at)
        });
        let first = types.next().flatten();
        first.is_some() && types.all(|other| other == first)
    }

    fn most_specific(
        &mut self,
        search: &Search<'t>,
        arguments: &[Operand<'t>],
        applicable: &[Choice],
    ) -> Option<Choice> {
        let mut is_best = |choice: &&Choice| {
            let mut others = applicable.iter().filter(|other| other.candidate != choice.candidate);
            others.all(|other| self.is_more_specific(search, arguments, choice, other) && !self.solver.has_assumed)
        };
        applicable.iter().find(&mut is_best).copied().or_else(|| {
            // The call compiles, so one that is surely applicable beats those that may be and are no more specific.
            let sure: Choices = applicable.iter().copied().filter(|choice| choice.is_sure).collect();
            let best = (!sure.is_empty() && sure.len() < applicable.len())
                .then(|| self.most_specific(search, arguments, &sure))??;
            let mut unsure = applicable.iter().filter(|choice| !choice.is_sure);
            (!unsure.any(|other| self.is_more_specific(search, arguments, other, &best))).then_some(best)
        })
    }

    /// Leaves the solver saying whether the answer rests on an assumption.
    fn is_more_specific(
        &mut self,
        search: &Search<'t>,
        arguments: &[Operand<'t>],
        this: &Choice,
        that: &Choice,
    ) -> bool {
        let (table, phase, mark) = (self.table, this.phase, self.solver.mark());
        let Candidate { method, site } = &search.candidates[this.candidate];
        let view = table.as_super(site, method.owner).filter(|_| !method.is_static() && !search.is_diamond);
        let own: Vec<Type> =
            method.parameters.iter().map(|ty| view.as_ref().map_or(ty.clone(), |it| table.seen_from(it, ty))).collect();
        let (others, _) = self.instantiate_with(search, &search.candidates[that.candidate], &[]);
        self.solver.has_assumed = false;
        let count =
            if phase == Phase::Spread { arguments.len().max(own.len()).max(others.len()) } else { arguments.len() };
        let holds = (0..count).all(|at| {
            let (own, other) = (parameter_for(&own, at, phase), parameter_for(&others, at, phase));
            let by_function = arguments.get(at).and_then(|argument| self.is_better_function(argument, own, other));
            by_function.unwrap_or_else(|| self.solver.is_subtype(own, other) && !self.solver.is_unchecked(own, other))
        });
        self.solver.roll_back(mark);
        holds
    }

    /// JLS 15.12.2.5, for two unrelated functional interfaces. None where only subtyping counts.
    fn is_better_function(&mut self, argument: &Operand<'t>, own: &Type, other: &Type) -> Option<bool> {
        // For each result, whether it is of a primitive type.
        let results: Vec<bool> = match argument {
            Operand::Function(Function::Lambda(lambda)) => {
                lambda.results.as_ref()?.iter().map(|it| it.primitive().is_some()).collect()
            }
            Operand::Function(Function::Reference(it)) if it.is_exact => vec![it.result().primitive().is_some()],
            _ => return None,
        };
        let (a, b) = (own.class()?, other.class()?);
        if self.table.inherits(a, b) || self.table.inherits(b, a) {
            return None;
        }
        let (own, other) = (self.descriptor(own)?, self.descriptor(other)?);
        let same_parameters = own.parameters.iter().zip(&other.parameters).all(|(a, b)| self.solver.is_same(a, b));
        let is_primitive = own.result.primitive().is_some();
        Some(
            same_parameters
                && match (&own.result, &other.result) {
                    (_, &Type::VOID) => true,
                    (&Type::VOID, _) => false,
                    (_, other) if is_primitive != other.primitive().is_some() => {
                        !results.is_empty() && results.iter().all(|&it| it == is_primitive)
                    }
                    (own, other) => self.solver.is_subtype(own, other),
                },
        )
    }

    /// Passes the arguments to the chosen method. Returns it, its result, and its parameters.
    pub(super) fn apply(
        &mut self,
        search: &Search<'t>,
        choice: &Choice,
        arguments: &[Operand<'t>],
    ) -> (Callee<'t>, Type, Applied<'t>) {
        let candidate = &search.candidates[choice.candidate];
        let (parameters, mut result) = self.instantiate(search, candidate);
        let (mut waiting, mut is_unchecked) = (Vec::new(), false);
        let is_generic = search.is_diamond || !candidate.method.variables.is_empty();
        for (at, argument) in arguments.iter().enumerate() {
            let parameter = parameter_for(&parameters, at, choice.phase);
            if let Operand::Value(ty, own) = argument {
                is_unchecked |= self.solver.is_unchecked(ty, parameter);
                if own.is_empty() && !is_generic {
                    continue;
                }
            }
            self.fit(argument, parameter, true, &mut waiting);
        }
        if is_unchecked && (search.is_diamond || !candidate.method.is_constructor()) {
            result =
                self.table.erasure(if search.is_diamond || !is_generic { &result } else { &candidate.method.result });
        }
        let result = self.special_result(candidate.method, &search.site).unwrap_or(result);
        // Static methods of one name may be imported from several classes.
        let site = if candidate.method.is_static() { &candidate.site } else { &search.site };
        let callee =
            Callee { is_spread: choice.phase == Phase::Spread, ..Callee::new(Some(candidate.method), site.clone()) };
        (callee, result, Applied { parameters, waiting })
    }
}

pub struct Applied<'t> {
    pub parameters: Vec<Type>,
    pub waiting: Waiting<'t>,
}

struct Ambiguous;
