use std::path::Path;

use super::*;

fn formatted(kind: FileKind, text: &str) -> String {
    let once = format(kind, &Source::new("text", text)).unwrap();
    assert_eq!(format(kind, &Source::new("text", once.as_str())).unwrap(), once, "a second run changes it");
    once
}

#[test]
fn rules_get_their_spaces_and_indentation() {
    let messy = "\n\n.decl  edge( a :number,b:number )\n.pattern p(anchor a,b *,c*?)\n\n\n\n  /// it is far   \n\
        far(a,c):-edge+(a,b),   // onward\n\t!edge(b,_),(c=b+1;\nc = - b*2),\n/* many */\nn=count:{edge(_,_)},n>-1 .\n\
        .comp C<T>{\n.decl r(x:T)\nr(x):-\nr(x).\n}\n#define TWO(a,b) \\\n  a,b\n// end";
    let neat = "\
.decl edge(a: number, b: number)
.pattern p(anchor a, b*, c*?)

/// it is far
far(a, c) :- edge+(a, b), // onward
    !edge(b, _), (c = b + 1 ;
                  c = -b * 2),
    /* many */
    n = count : { edge(_, _) }, n > -1.
.comp C<T> {
    .decl r(x: T)
    r(x) :-
        r(x).
}
#define TWO(a,b) \\
  a,b
// end
";
    assert_eq!(formatted(FileKind::Rules, messy), neat);
}

#[test]
fn a_long_rule_is_wrapped_between_its_conditions() {
    let text = formatted(FileKind::Rules, &format!("p(a) :- {}.", ["some_relation(a, other)"; 9].join(", ")));
    let line = ["some_relation(a, other)"; 4].join(", ");
    assert_eq!(text, format!("p(a) :-\n    {line},\n    {line},\n    some_relation(a, other).\n"));
}

#[test]
fn the_other_languages_keep_their_comments() {
    assert_eq!(
        formatted(FileKind::Chart, " a,b  in P( Class )\nTOTAL(Inherit +,a,b) // all\na={\nX,\n  Y }"),
        "a, b in P(Class)\nTOTAL(Inherit+, a, b) // all\na = {\n    X,\n    Y}\n"
    );
    assert_eq!(
        formatted(FileKind::Specification, "property p(s:a.B){\n// one\nevent e=s.f( )\n|s.g()returns _;\nnever e e;}"),
        "property p(s: a.B) {\n    // one\n    event e = s.f()\n        | s.g() returns _;\n    never e e; }\n"
    );
    assert_eq!(
        formatted(FileKind::Mapping, "rule R{\ninput{init $e ;}\ntrigger {?\n(: all :) 1 = 1\n?}\n}"),
        "rule R {\n    input { init $e; }\n    trigger {?\n        (: all :) 1 = 1\n    ?}\n}\n"
    );
}

#[test]
fn what_cannot_be_changed_safely_is_not() {
    assert_eq!(format(FileKind::Rules, &Source::new("text", "p(a) :- .")).unwrap_err().code(), "syntax");
    let quoting = "#define TEXT(x) #x\np(TEXT(a+b)).";
    assert_eq!(formatted(FileKind::Rules, quoting), quoting);
}

#[test]
fn the_built_in_files_are_in_form() {
    for (path, text) in crate::embedded::under("rules/") {
        let Some(kind) = FileKind::of(Path::new(path)) else { continue };
        assert!(formatted(kind, text) == text, "{path}: run `rolecall fmt rules`");
    }
}
