//! Iterator: it says whether there is more, and then gives it.

/// the iterator says that it has more, and then gives an element
behavior gives_what_it_promises(iterator: @concrete_iterator) {
    event has_more = iterator.@has_next() returns true;
    event gives = iterator.@next() returns _;
    assert eventually (has_more and eventually gives);
}

trigger gives_what_it_denies(iterator: @concrete_iterator) {
    assert eventually (iterator.@has_next() returns false and next iterator.@next() returns not null);
}
