//! Strategy: the context leaves a job to an object that can be swapped.

/// the context serves a request by running the strategy's algorithm
behavior delegates(strategy: @strategy) {
    event runs = strategy.@algorithm(..) not by strategy within _.@request(..);
    assert eventually runs;
}

// With one class only, it is a plain collaborator. Where an object of its own kind calls it, it is a decorator's part.
// What is only asked for its properties is data.
/// the context runs a strategy that another can replace, for more than to look something up
and behavior is_swappable(strategy+: @strategy) {
    event runs = strategy.@algorithm(..) not by @strategy within _.@request(..);
    event looks_up = strategy.get*() | strategy.is*() | strategy.has*() | strategy.size() | strategy.next();
    assert eventually (runs and not looks_up);
}

/// the context asks a replaceable strategy that was never given any data
or behavior has_no_data(strategy+: @strategy) {
    event makes = strategy.new() returns _;
    event is_written = strategy.* := _;
    event runs = strategy.@algorithm(..) not by @strategy within _.@request(..);
    assert not is_written until (makes and (not is_written until runs));
}

/// the context listens to its changes, as to those of a model
unless behavior is_observed(context: @context, strategy: @strategy) {
    assert eventually strategy.add*Listener(context) by context;
}

trigger serves_with_a_strategy_at_hand(context: @context, strategy: @strategy) {
    event is_given = context.*(.., strategy, ..);
    assert eventually (is_given and eventually context.@request(..) returns _);
}
