//! An `eqrel` as plain rules. They are its meaning, which `why` shows; the evaluator keeps its classes instead.

use crate::datalog::ast::{Atom, Clause, Declaration, Doc, Literal, LiteralKind, Module, Name, Term, TermKind};
use crate::diagnostic::{Result, Span};

/// The head's variables, then the atoms of the body: whether each reads the given pairs, and its variables.
type Law = (&'static str, [&'static str; 2], &'static [(bool, [&'static str; 2])]);

const LAWS: [Law; 6] = [
    ("{a} and {b} are a given pair", ["a", "b"], &[(true, ["a", "b"])]),
    ("{b} and {a} are a given pair, and order does not matter", ["a", "b"], &[(true, ["b", "a"])]),
    ("{a} is equivalent to itself", ["a", "a"], &[(true, ["a", "b"])]),
    ("{a} is equivalent to itself", ["a", "a"], &[(true, ["b", "a"])]),
    ("{a} is equivalent to {c}, by way of {b}", ["a", "c"], &[(false, ["a", "b"]), (true, ["b", "c"])]),
    ("{a} is equivalent to {c}, by way of {b}", ["a", "c"], &[(false, ["a", "b"]), (true, ["c", "b"])]),
];

/// The relation that takes the user's clauses and files for the `eqrel` of this name.
pub fn given_pairs(name: &str) -> String {
    format!("{name}.given")
}

pub fn expand(module: &mut Module) -> Result<()> {
    let equivalences: Vec<Declaration> = module.declarations.iter().filter(|it| it.is("eqrel")).cloned().collect();
    for declaration in equivalences {
        let Name { text: own, span } = declaration.name.clone();
        let refuse = |span: Span, why: &str| Err(module.source.error("directive", span, format!("an `eqrel` {why}")));
        let [first, second] = &declaration.columns[..] else { return refuse(span, "has two columns") };
        if let Some(column) = declaration.domains.iter().flatten().next() {
            return refuse(column.span, "has no choice domain");
        }
        let given = given_pairs(&own);
        for clause in &mut module.clauses {
            for head in clause.heads.iter_mut().filter(|head| head.relation.text == own) {
                if clause.is_subsumption {
                    return refuse(head.span, "has no subsumption");
                }
                head.relation.text.clone_from(&given);
            }
        }
        let atom = |is_given: bool, variables: [&str; 2], span: Span| {
            let relation = Name { text: if is_given { &given } else { &own }.clone(), span };
            let arguments = variables.map(|name| Term { kind: TermKind::Variable(name.into()), span }).into();
            Atom { relation, is_closure: false, arguments, span }
        };
        for (sentence, head, body) in LAWS {
            // Conditions are told apart by their places.
            let atoms = body.iter().zip([first, second]).map(|(it, column)| atom(it.0, it.1, column.name.span));
            let body = atoms.map(|atom| Literal { span: atom.span, kind: LiteralKind::Atom(atom) }).collect();
            let (doc, heads) = (Doc(vec![sentence.into()]), vec![atom(false, head, span)]);
            module.clauses.push(Clause { doc, heads, body, span, ..Clause::default() });
        }
        module.declarations.push(Declaration {
            name: Name { text: given, span },
            qualifiers: Vec::new(),
            ..declaration
        });
    }
    Ok(())
}
