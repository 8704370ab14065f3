//! A chart as shapes that can be moved, and the assignments that were detected for it.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::codechart::{self, Assignment, Chart, Claim, Detection, Predicate, RELATIONS, Term, Variable};
use crate::diagnostic::Result;
use crate::facts::names::Sort;
use crate::render::chart::{Sketch, verdict_json};
use crate::render::graph::{Figure, Shape};

const ASSIGNMENTS_LISTED: usize = 200;
const GAP: f64 = 60.0;
/// The layout routes arrows around corners. Straight ones need more room.
const SPREAD: [f64; 2] = [1.2, 1.0];

/// What a palette offers.
pub fn vocabulary() -> Result<Json> {
    let nouns = |sorts: &[Sort]| sorts.iter().map(|sort| sort.noun()).collect_vec();
    let relations = RELATIONS.iter().filter(|it| !it.bodies.is_empty());
    let relations =
        relations.map(|it| json!({"name": it.name, "from": nouns(it.from), "to": nouns(it.to), "verb": it.verb[0]}));
    let charts = codechart::built_in()?.into_iter().map(|it| json!({"name": it.name, "summary": it.summary()}));
    Ok(json!({"relations": relations.collect::<Json>(), "charts": charts.collect::<Json>()}))
}

/// Shapes stand where the text puts them, and the others in a row below those. If it puts none, all are laid out.
fn figures(chart: &Chart, sketch: &Sketch) -> Vec<Figure> {
    let layout = codechart::layout::read(&chart.source.text);
    let name = |term: Term| &chart.variables[term.variables().last().unwrap_or_default()].name;
    let mut figures = sketch.graph.measured();
    let hosts = || sketch.terms.iter().enumerate().filter(|(_, term)| matches!(term, Term::Variable(_)));
    let arranged = layout.is_empty().then(|| sketch.graph.arranged().ok()).flatten();
    let foot = |(at, &term): (usize, _)| Some(f64::from(layout.get(name(term))?[1]) + figures[at].size.height / 2.0);
    let (mut right, foot) = (0.0, hosts().filter_map(foot).fold(0.0, f64::max));
    for (at, &term) in hosts() {
        let size = figures[at].size;
        let [x, y] = match (layout.get(name(term)), &arranged) {
            (Some(place), _) => place.map(f64::from),
            (None, Some(arranged)) => [arranged[at].center.x * SPREAD[0], arranged[at].center.y * SPREAD[1]],
            (None, None) => {
                right += size.width + GAP;
                [right - size.width / 2.0, foot + GAP + size.height / 2.0]
            }
        };
        for (figure, _) in figures.iter_mut().zip(&sketch.terms).filter(|(_, other)| name(**other) == name(term)) {
            (figure.center.x, figure.center.y) = (figure.center.x + x.round(), figure.center.y + y.round());
        }
    }
    figures
}

pub fn drawing(chart: &Chart) -> Json {
    let sketch = Sketch::of_text(chart);
    let names = |term: Term| term.variables().map(|it| &chart.variables[it].name).collect_vec();
    let shape = |((&term, node), figure): ((&Term, &crate::render::graph::Node), Figure)| {
        let form = match node.shape {
            Shape::Triangle => "triangle",
            Shape::Ellipse => "ellipse",
            Shape::Box | Shape::Rounded => "box",
        };
        json!({
            "names": names(term), "form": form, "shadows": node.shadows, "isConstant": node.filled,
            "sort": chart.domain(term).sort.noun(), "caption": node.caption, "label": node.label, "details": node.details,
            "x": figure.center.x, "y": figure.center.y, "width": figure.size.width, "height": figure.size.height,
            "textX": figure.text_offset.x, "textY": figure.text_offset.y,
        })
    };
    let variable = |(at, Variable { name, domain, is_constant, .. }): (usize, &Variable)| {
        let (selection, names) = chart.written_value(at);
        json!({
            "name": name, "domain": domain.to_string(), "sort": domain.sort.noun(), "dimension": domain.dimension,
            "isConstant": is_constant, "selection": selection, "value": names,
        })
    };
    let formula = |(at, claim): (usize, Claim)| {
        let (relation, is_closure, is_isomorphic) = match claim {
            Claim::Relation { relation, is_closure, predicate, .. } => {
                (Some(relation.name), is_closure, predicate == Predicate::Isomorphic)
            }
            Claim::Declaration(_) => (None, false, false),
        };
        json!({
            "number": at + 1, "text": chart.text(claim), "shapes": claim.terms().map(names).collect_vec(),
            "relation": relation, "isClosure": is_closure, "isIsomorphic": is_isomorphic,
            "dimensions": claim.terms().map(|term| chart.domain(term).dimension).collect_vec(),
        })
    };
    json!({
        "text": chart.source.text,
        "summary": chart.summary(),
        "shapes": sketch.terms.iter().zip(sketch.graph.nodes()).zip(figures(chart, &sketch)).map(shape).collect::<Json>(),
        "variables": chart.variables.iter().enumerate().map(variable).collect::<Json>(),
        "formulas": chart.formulas.iter().map(|it| it.claim).enumerate().map(formula).collect::<Json>(),
    })
}

pub fn detection(Detection { verdict, assignments, is_complete }: &Detection) -> Json {
    let open = |assignment: &Assignment| -> Json {
        let values = verdict.chart.variables.iter().zip(assignment).zip(&verdict.assignment);
        let found = values.filter(|(_, given)| given.is_none());
        found.filter_map(|((it, value), _)| Some((&it.name, json!(value.as_ref()?.entities())))).collect()
    };
    let listed: Json = assignments.iter().take(ASSIGNMENTS_LISTED).map(open).collect();
    let verdict = verdict_json(verdict);
    json!({"verdict": verdict, "assignments": listed, "total": assignments.len(), "isComplete": is_complete})
}
