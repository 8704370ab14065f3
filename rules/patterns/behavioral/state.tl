//! State: what an object does changes as its state object is replaced.

/// the context's requests are handled by one state, and later by another
behavior changes_state(context: @context, earlier: @state, later: @state) {
    event earlier_handles = earlier.@handle(..) within context.@request(..);
    event later_handles = later.@handle(..) within context.@request(..);
    assert eventually (earlier_handles and eventually later_handles);
}

// A client that sets it from outside is choosing a strategy.
/// the context or a state replaces the state that has just been at work
and behavior moves_on(context: @context, earlier: @state, later: @state) {
    event earlier_handles = earlier.@handle(..) within context.@request(..);
    event is_given = context.*(.., later, ..) not within context.*(..) not within _.@handle(..);
    event replaces = context.@current := later not within context.new(..);
    event later_handles = later.@handle(..) within context.@request(..);
    assert eventually (earlier_handles and (not is_given until (replaces and eventually later_handles)));
}

/// a state answers with the one that is to follow it
or behavior names_the_next(context: @context, earlier: @state, later: @state) {
    event earlier_handles = earlier.@handle(..) returns later within context.@request(..);
    event later_handles = later.@handle(..) within context.@request(..);
    assert eventually (earlier_handles and eventually later_handles);
}

// A transition that is a state's own method may well leave the context as it is.
trigger asked_before_and_after_a_transition(context: @context) {
    event handles = _.@handle(..) within context.@request(..);
    assert eventually (handles and eventually (context.@transition(..) returns _ and next eventually handles));
}
