//! Interpreter: a sentence is evaluated by evaluating its parts.

/// a compound expression interprets one of its parts
behavior interprets_a_part(whole: @nonterminal_expression, part: @abstract_expression) {
    event descends = part.@interpret(..) within whole.@interpret(..);
    assert eventually descends;
}

// A decorator or a plain composite has only one way to combine its parts.
/// there is more than one kind of compound, and one is interpreted as a part of another
and behavior nests(whole+: @nonterminal_expression, part: @nonterminal_expression) {
    event descends = part.@interpret(..) within whole.@interpret(..);
    assert eventually descends;
}

trigger interprets_a_compound(whole: @nonterminal_expression) {
    assert eventually whole.@interpret(..) returns _;
}
