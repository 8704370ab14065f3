//! Iterator: it says whether there is more, and then gives it.

/// the iterator says that it has more, and then gives an element
behavior gives_what_it_promises(iterator: @concrete_iterator) for "standard" {
    event has_more = iterator.@has_next() returns true;
    event gives = iterator.@next() returns _;
    assert eventually (has_more and eventually gives);
}

// What only passes each call on to another iterator is a decorator or an adapter.
/// it finds an element itself, or keeps a position of its own
and behavior traverses(iterator: @concrete_iterator) {
    event is_asked = iterator.@next() not by iterator;
    event gives = iterator.@next() returns _ not by iterator;
    event asks = _.next(..) by iterator | _.nextElement(..) by iterator;
    event asks_itself = iterator.next(..) by iterator | iterator.nextElement(..) by iterator;
    event moves = iterator.* := _ within iterator.@next() | iterator.* := _ within iterator.@has_next();
    assert eventually moves or eventually (is_asked and ((not asks or asks_itself) until gives));
}

/// it gives another element than the iterator inside it gave
or behavior converts(iterator: @concrete_iterator, element) {
    event takes = _.next() returns element by iterator | _.nextElement() returns element by iterator;
    event gives = iterator.@next() returns _;
    event passes_on = iterator.@next() returns element;
    assert eventually (takes and (not gives until (gives and not passes_on)));
}

trigger gives_what_it_denies(iterator: @concrete_iterator) {
    assert eventually (iterator.@has_next() returns false and next iterator.@next() returns not null);
}

// Its question may be whether there is more, or whether it is done.
/// the iterator is moved on until it gives the other answer
behavior comes_to_an_end(iterator: @concrete_iterator) {
    event says_yes = iterator.@has_next(..) returns true;
    event says_no = iterator.@has_next(..) returns false;
    event moves = iterator.@next(..) returns _;
    assert eventually (says_yes and eventually (moves and eventually says_no))
        or eventually (says_no and eventually (moves and eventually says_yes));
}

/// it keeps a position of its own
and behavior keeps_a_position(iterator: @concrete_iterator) {
    event moves = iterator.* := _ within iterator.@next(..)
        | iterator.* := _ within iterator.@has_next(..)
        | _.pop(..) by iterator
        | _.poll(..) by iterator;
    assert eventually moves;
}

/// its clients put elements in, as into a buffer or a container
unless behavior is_filled(iterator: @concrete_iterator) {
    event fills = iterator.add*(_, ..) not by iterator
        | iterator.append*(_, ..) not by iterator
        | iterator.put*(_, ..) not by iterator
        | iterator.push(_) not by iterator
        | iterator.offer(_, ..) not by iterator;
    event moves = iterator.@next(..) returns _;
    assert eventually (fills and eventually moves);
}
