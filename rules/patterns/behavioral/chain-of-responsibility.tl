//! Chain of Responsibility: a request goes from one handler to the next.

/// the request is offered to one handler, and then to another
behavior offers_in_turn(sender, first: @handler, second: @handler) for "list", "filter-chain", "walked" {
    event offers_first = first.@handle(..) by sender;
    event offers_second = second.@handle(..) by sender;
    assert eventually (offers_first and eventually offers_second);
}

/// a handler passes the request on to its successor
behavior passes_on(handler: @handler, successor: @handler) {
    event passes = successor.@handle(..) within handler.@handle(..);
    assert eventually passes;
}

trigger has_a_successor_and_is_asked(handler: @handler) {
    assert eventually (handler.@successor := not null and eventually handler.@handle(..) returns _);
}
