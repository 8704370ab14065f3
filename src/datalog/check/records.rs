//! Records: the kinds of their fields, and which are built and which are taken apart.

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::kinds::{KindMismatch, Slot, Unifier, describe};
use crate::datalog::functions::Function;
use crate::datalog::rule::{Computation, Condition, Register, Role, Rule, Test, Variable, bind_all, flatten};
use crate::datalog::types::Type;
use crate::diagnostic::Result;
use crate::relation::Kind;
use crate::relation::record::Shape;
use crate::symbol::Symbol;

/// A record as it is written, in one of the drafts.
struct Written {
    draft: usize,
    branch: Symbol,
    result: Variable,
    fields: Vec<Variable>,
}

fn as_record(test: &Test) -> Option<(Symbol, Variable, &[Variable])> {
    match test {
        Test::Compute(Computation { function: Function::Record(branch), result, operands }) => {
            Some((*branch, *result, operands))
        }
        _ => None,
    }
}

/// Gives each field the kind that its record's type says. Records with no type agree with those that they are equal to.
pub fn type_fields(drafts: &mut [Draft], unifier: &mut Unifier, is_strict: bool) -> Result<()> {
    let mut waiting = Vec::new();
    for (draft, Draft { rule, .. }) in drafts.iter().enumerate() {
        let records = flatten(&rule.body).into_iter().filter_map(|condition| as_record(&condition.test));
        waiting.extend(records.map(|(branch, result, fields)| Written {
            draft,
            branch,
            result,
            fields: fields.into(),
        }));
    }
    // An inner record is written before the outer one that gives it its type.
    waiting.reverse();
    let mut untyped: FxHashMap<(usize, usize), Vec<Slot>> = FxHashMap::default();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        let before = waiting.len();
        for record in std::mem::take(&mut waiting) {
            match unifier.record_type(drafts[record.draft].hints[record.result].slot) {
                Some(own) => apply_type(&mut drafts[record.draft], &record, &own, unifier, is_strict)?,
                None => waiting.push(record),
            }
        }
        has_changed = waiting.len() < before;
        untyped.clear();
        for record in waiting.iter().filter(|_| waiting.len() == before) {
            let Draft { rule, hints, .. } = &drafts[record.draft];
            let slots: Vec<Slot> = record.fields.iter().map(|&field| hints[field].slot).collect();
            let first = untyped.entry((unifier.root(hints[record.result].slot), slots.len())).or_insert(slots.clone());
            for ((&slot, &other), &field) in slots.iter().zip(&*first).zip(&record.fields) {
                has_changed |= unifier.root(slot) != unifier.root(other);
                unifier.unify(slot, other).map_err(|mismatch| misfit(rule, field, mismatch))?;
            }
        }
    }
    Ok(())
}

fn misfit(rule: &Rule, field: Variable, KindMismatch(is, wanted): KindMismatch) -> crate::diagnostic::Diagnostic {
    let (span, [is, wanted]) = (rule.registers[field].span, [is, wanted].map(describe));
    rule.source.error("type", span, format!("`{}` is {is}, but {wanted} is needed in this record", rule.text(span)))
}

fn apply_type(draft: &mut Draft, record: &Written, own: &Type, unifier: &mut Unifier, is_strict: bool) -> Result<()> {
    let Draft { rule, hints, .. } = draft;
    let refuse = |code, message: String| rule.source.error(code, rule.registers[record.result].span, message);
    if own.branches().is_empty() {
        let error = refuse("type", "the type of this record is not known".into());
        return Err(error.help("declare it with `.type`, and its relation with `.decl`"));
    }
    let branch =
        own.branch(record.branch.as_str()).ok_or_else(|| refuse("type", format!("this is no `{}`", own.name)))?;
    if branch.fields.len() != record.fields.len() {
        let (name, given, wanted) = (own.name, record.fields.len(), branch.fields.len());
        return Err(refuse("arity", format!("the number of fields of this `{name}` is {wanted}, not {given}")));
    }
    for (&field, (_, wanted)) in record.fields.iter().zip(&branch.fields) {
        unifier.restrict_to(hints[field].slot, wanted).map_err(|mismatch| misfit(rule, field, mismatch))?;
        if !is_strict {
            hints[field].cast.get_or_insert_with(|| wanted.clone());
        }
    }
    Ok(())
}

/// A record of constants becomes a constant. One that is bound elsewhere is taken apart, and any other is built.
pub fn orient(rule: &mut Rule) {
    if flatten(&rule.body).iter().any(|condition| as_record(&condition.test).is_some()) {
        let bound = rule.known();
        orient_body(&mut rule.body, &mut rule.registers, bound);
    }
}

fn orient_body(body: &mut Vec<Condition>, registers: &mut Vec<Register>, mut bound: Vec<bool>) {
    let shape = |branch, fields: &[Variable], registers: &[Register]| {
        Shape::new(branch, fields.iter().map(|&at| registers[at].kind))
    };
    let mut waiting: Vec<Condition> = body.extract_if(.., |condition| as_record(&condition.test).is_some()).collect();
    waiting.retain(|condition| {
        let Some((branch, result, fields)) = as_record(&condition.test) else { return true };
        let values: Option<Vec<_>> = fields.iter().map(|&field| registers[field].value).collect();
        let Some(values) = values.filter(|_| registers[result].value.is_none()) else { return true };
        let record = shape(branch, fields, registers).pack(values).0;
        (registers[result].value, registers[result].role, bound[result]) = (Some(record), Role::Constant, true);
        false
    });
    loop {
        bound.resize(registers.len(), true);
        bind_all(body, registers, &mut bound);
        let find = |is_ready: &dyn Fn(Variable, &[Variable]) -> bool| {
            waiting
                .iter()
                .position(|it| as_record(&it.test).is_some_and(|(_, result, fields)| is_ready(result, fields)))
        };
        let next = find(&|result, _| bound[result]).or_else(|| find(&|_, fields| fields.iter().all(|&at| bound[at])));
        let Some(Condition { test, span }) = next.map(|next| waiting.remove(next)) else { break };
        let (branch, record, fields) = as_record(&test).expect("only records wait");
        let shape = shape(branch, fields, registers);
        let compute = |function, result, operands| Condition {
            test: Test::Compute(Computation { function, result, operands }),
            span,
        };
        if !bound[record] {
            body.push(compute(Function::Pack(shape), record, fields.into()));
            continue;
        }
        let mut wanted: Vec<_> =
            fields.iter().copied().enumerate().filter(|it| registers[it.1].role != Role::Wildcard).collect();
        if wanted.is_empty() {
            wanted.push((fields.len(), registers.len()));
            registers.push(Register::new(Role::Constant, Kind::Number, Some(0), span));
        }
        body.extend(
            wanted.into_iter().map(|(place, field)| compute(Function::Field(shape, place), field, vec![record])),
        );
    }
    body.extend(waiting);
    body.sort_by_key(|condition| condition.span.start);
    for condition in body {
        if let Test::Aggregate(aggregate) = &mut condition.test {
            bound.resize(registers.len(), true);
            orient_body(&mut aggregate.body, registers, bound.clone());
        }
    }
}
