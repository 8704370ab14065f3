//! Observer: those who sign up with a subject hear from it.

/// an observer is attached, and later the subject updates it
behavior updates_the_attached(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..);
    event updates = observer.@update(..) within subject.*(..);
    assert eventually (attaches and eventually updates);
}

// To give a part its owner, to paint it, or to sign up with a model is to tell no news.
/// the subject tells the observer something, and asks nothing of it
and behavior only_tells(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..);
    event is_told = observer.@update(..) returns _ within subject.*(..) not within subject.@attach(.., observer, ..);
    event answers = observer.@update(..) returns not null
        | observer.@update(..) returns true
        | observer.@update(..) returns false;
    event is_managed = observer.set*(subject) returns _
        | observer.add*Listener(_) returns _
        | observer.remove*Listener(_) returns _
        | observer.draw*(_, ..) returns _
        | observer.paint*(_, ..) returns _;
    assert eventually (attaches and eventually (is_told and not answers and not is_managed));
}

/// the subject hands an observer out, as a container does its items
unless behavior hands_out(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..) returns _ not within subject.*(..);
    event gives = subject.get*(..) returns observer;
    assert eventually (attaches and next eventually gives);
}

/// the subject becomes the parent of what is attached, as a node of a tree does
unless behavior adopts(subject: @subject, observer: @observer) {
    assert eventually observer.parent* := subject within subject.@attach(.., observer, ..);
}

trigger notifies_with_an_observer(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..) returns _;
    event detaches = subject.@detach(.., observer, ..);
    event notifies = subject.@notify(..) returns _;
    assert eventually (attaches and (not detaches until notifies));
}
