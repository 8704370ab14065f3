//! Memento: an object is put back into a state that it once handed out.

/// the originator is restored from a memento that it handed out
behavior restores(originator: @originator, memento: @memento) {
    event saves = originator.@create_memento(..) returns memento;
    event is_restored = originator.@set_memento(.., memento, ..);
    assert eventually (saves and eventually is_restored);
}

/// the memento is made for the occasion, and being given it back changes the originator
and behavior is_a_snapshot(originator: @originator, memento: @memento) {
    event makes = memento.new(..) within originator.@create_memento(..);
    event saves = originator.@create_memento(..) returns memento;
    event resets = _.* := _ within originator.@set_memento(.., memento, ..) not within _.new(..);
    assert eventually (makes and eventually (saves and eventually resets));
}

trigger saves_and_is_set(originator: @originator) {
    assert eventually (originator.@create_memento(..) returns _ and eventually originator.@set_memento(..) returns _);
}
