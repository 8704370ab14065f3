//! Observer: those who sign up with a subject hear from it.

/// an observer is attached, and later the subject updates it
behavior updates_the_attached(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..);
    event updates = observer.@update(..) within subject.*(..);
    assert eventually (attaches and eventually updates);
}

/// the subject tells the observer, and asks nothing of it
and behavior only_tells(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..);
    event is_told = observer.@update(..) returns _ within subject.*(..) not within subject.@attach(.., observer, ..);
    event answers = observer.@update(..) returns not null
        | observer.@update(..) returns true
        | observer.@update(..) returns false;
    assert eventually (attaches and eventually (is_told and not answers));
}

/// the subject hands an observer out, as a container does its items
unless behavior hands_out(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..) returns _ not within subject.*(..);
    event gives = subject.get*(..) returns observer;
    assert eventually (attaches and next eventually gives);
}

trigger notifies_with_an_observer(subject: @subject, observer: @observer) {
    event attaches = subject.@attach(.., observer, ..) returns _;
    event detaches = subject.@detach(.., observer, ..);
    event notifies = subject.@notify(..) returns _;
    assert eventually (attaches and (not detaches until notifies));
}
