//! Prototype: new objects are copies of an example.

/// the client gets another object by copying the prototype
behavior copies_the_example(prototype: @prototype, copy) {
    event copies = prototype.@clone(..) returns copy within _.@operation(..);
    assert eventually copies;
}

// To copy an argument is only to keep it safe from changes, and to copy a part along with its whole is a deep copy.
/// an example that the client keeps is copied
and behavior is_kept(prototype: @prototype, copy) for "held", "registry" {
    event copies = prototype.@clone(..) returns copy within _.@operation(..);
    event is_deep = prototype.@clone(..) returns copy within @client.clone();
    assert eventually (copies and not is_deep);
}

/// the client copies an example without knowing which of several classes it has
or behavior is_of_any_class(prototype+: @prototype, copy: @prototype) {
    event copies = prototype.@clone(..) returns copy within _.@operation(..);
    event is_deep = prototype.@clone(..) returns copy within @client.clone();
    assert eventually (copies and not is_deep);
}

trigger asks_for_a_copy(prototype: @prototype) {
    assert eventually prototype.@clone(..) returns _ within _.@operation(..);
}

// The client is not part of the program.
/// the prototype gives a copy of itself
behavior offers_copies(prototype: @prototype, copy: @prototype) {
    event copies = prototype.@clone(..) returns copy;
    assert eventually copies;
}

/// examples of several classes can be copied alike
and behavior offers_any_class(prototype+: @prototype, copy: @prototype) {
    event copies = prototype.@clone(..) returns copy;
    assert eventually copies;
}
