//! Prototype: new objects are copies of an example.

/// the client gets another object by copying the prototype
behavior copies_the_example(prototype: @prototype, copy) {
    event copies = prototype.@clone(..) returns copy within _.@operation(..);
    assert eventually copies;
}

trigger asks_for_a_copy(prototype: @prototype) {
    assert eventually prototype.@clone(..) returns _ within _.@operation(..);
}
