//! Chain of Responsibility: a request goes from one handler to the next.

/// the request is offered to one handler, and then to another
behavior offers_in_turn(sender, first: @handler, second: @handler) for "list", "filter-chain", "walked" {
    event offers_first = first.@handle(..) by sender;
    event offers_second = second.@handle(..) by sender;
    assert eventually (offers_first and eventually offers_second);
}

// To ask all is to be a composite, and to ask until one says yes is only to search.
/// one handler declines, and the next answers
and behavior falls_through(sender, first: @handler, second: @handler) {
    event declines = first.@handle(..) returns null by sender;
    event answers = second.@handle(..) returns not null by sender;
    assert eventually (declines and eventually answers);
}

/// one handler declines, and the next acts
or behavior one_acts(sender, first: @handler, second: @handler) {
    event declines = first.@handle(..) returns false by sender;
    event offers = second.@handle(..) by sender;
    event acts = _.* := _ within second.@handle(..) | java.io.PrintStream.*(..) within second.@handle(..);
    assert eventually (declines and eventually (offers and eventually acts));
}

/// a handler has the request sent on to the next
or behavior proceeds(sender, first: @handler, second: @handler) {
    event offers_first = first.@handle(..) by sender;
    event offers_second = second.@handle(..) by sender within first.@handle(..);
    assert eventually (offers_first and eventually offers_second);
}

/// a handler passes the request on to its successor
behavior passes_on(handler: @handler, successor: @handler) {
    event passes = successor.@handle(..) within handler.@handle(..);
    assert eventually passes;
}

// A decorator always passes on.
/// a handler that has a successor keeps a request to itself
and behavior chooses(handler: @handler) {
    event is_asked = handler.@handle(..) not by handler;
    event passes = _.@handle(..) within handler.@handle(..);
    event is_linked = handler.@successor := not null;
    event is_relinked = handler.@successor := _;
    event answers = handler.@handle(..) returns _ not by handler;
    assert eventually (is_linked and next (not is_relinked until (is_asked and (not passes until answers))));
}

/// a handler asks two others about one request, as a composite does
unless behavior fans_out(handler: @handler, one: @handler, other: @handler) {
    event asks_one = one.@handle(..) by handler;
    event asks_other = other.@handle(..) by handler;
    event answers = handler.@handle(..) returns _;
    assert eventually (asks_one and (not answers until asks_other));
}

trigger has_a_successor_and_is_asked(handler: @handler) {
    assert eventually (handler.@successor := not null and eventually handler.@handle(..) returns _);
}
