//! Strategy: the context leaves a job to an object that can be swapped.

/// the context serves a request by running the strategy's algorithm
behavior delegates(strategy: @strategy) {
    event runs = strategy.@algorithm(..) not by strategy within _.@request(..);
    assert eventually runs;
}

// With one class only, it is a plain collaborator. Where an object of its own kind calls it, it is a decorator's part.
/// the context runs a strategy that another can replace
and behavior is_swappable(strategy+: @strategy) {
    event runs = strategy.@algorithm(..) not by @strategy within _.@request(..);
    assert eventually runs;
}

trigger serves_with_a_strategy_at_hand(context: @context, strategy: @strategy) {
    event is_given = context.*(.., strategy, ..);
    assert eventually (is_given and eventually context.@request(..) returns _);
}
