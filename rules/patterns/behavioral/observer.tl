//! Observer: those who sign up with a subject hear from it.

/// an observer is attached, and later the subject updates it
behavior updates_the_attached(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..);
    event updates = observer.@update(..) within subject.*(..);
    assert eventually (attaches and eventually updates);
}

trigger notifies_with_an_observer(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..) returns _;
    event detaches = subject.@detach(.., observer, ..);
    event notifies = subject.@notify(..) returns _;
    assert eventually (attaches and (not detaches until notifies));
}
