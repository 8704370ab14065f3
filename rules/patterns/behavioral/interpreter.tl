//! Interpreter: a sentence is evaluated by evaluating its parts.

/// a compound expression interprets one of its parts
behavior interprets_a_part(whole: @nonterminal_expression, part: @abstract_expression) {
    event descends = part.@interpret(..) within whole.@interpret(..);
    assert eventually descends;
}

trigger interprets_a_compound(whole: @nonterminal_expression) {
    assert eventually whole.@interpret(..) returns _;
}
