//! Visitor: an element that accepts a visitor is visited by it.

/// an element accepts a visitor, and calls it back with itself
behavior dispatches_twice(visitor: @visitor, element: @element) {
    event visits = visitor.@visit(.., element, ..) within element.@accept(.., visitor, ..);
    assert eventually visits;
}

/// elements of more than one class can call it back
and behavior tells_elements_apart(visitor: @visitor, element+: @element) {
    event visits = visitor.@visit(.., element, ..) within element.@accept(.., visitor, ..);
    assert eventually visits;
}

/// the element keeps what it accepts, as an owner does its parts
unless behavior is_kept(visitor: @visitor, element: @element) {
    event keeps = element.* := visitor within element.@accept(.., visitor, ..)
        | java.util.Collection.add(visitor) directly within element.@accept(.., visitor, ..)
        | java.util.Map.put(_, visitor) directly within element.@accept(.., visitor, ..);
    assert eventually keeps;
}

trigger accepts(visitor: @visitor) {
    assert eventually _.@accept(.., visitor, ..) returns _;
}

// The elements have no method of their own for it.
/// a walk calls the visitor that it was given
behavior is_called_back(visitor: @visitor) {
    event visits = visitor.@visit(..) within _.@accept(.., visitor, ..);
    assert eventually visits;
}

// A callback that is told of events, or given the items of one list, visits no structure.
/// the walk goes down into a part, and shows the visitor that
and behavior goes_down(visitor: @visitor, part) {
    event visits = visitor.@visit(.., part, ..) within _.@accept(.., visitor, ..) within _.@accept(.., visitor, ..);
    assert eventually visits;
}

/// the walk hands the visitor to a part, which calls it
or behavior is_handed_on(visitor: @visitor, whole, part) {
    event visits = visitor.@visit(..) directly within part.@accept(visitor) directly within whole.*(visitor);
    assert eventually visits;
}

trigger walks(visitor: @visitor) {
    assert eventually _.@accept(.., visitor, ..) returns _;
}
