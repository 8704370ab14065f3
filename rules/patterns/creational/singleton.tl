//! Singleton: everyone gets the same object.

/// the access point gives the same instance twice
behavior stays_the_same(instance: @singleton) {
    event gives = _.@get_instance(..) returns instance;
    assert eventually (gives and next eventually gives);
}

/// the program makes a second instance
unless behavior makes_another {
    event makes = @singleton.new(..) not within @singleton.new(..);
    assert eventually (makes and next eventually makes);
}

trigger asked_twice {
    event answers = _.@get_instance(..) returns not null;
    assert eventually (answers and next eventually answers);
}

// Clients read its field.
/// the one instance serves more than one request
behavior is_shared(instance: @singleton) {
    event serves = instance.*(..) returns _ not within instance.*(..) not within instance.new(..);
    assert eventually (serves and next eventually serves);
}

/// the program makes a second instance
unless behavior makes_one_more {
    event makes = @singleton.new(..) not within @singleton.new(..);
    assert eventually (makes and next eventually makes);
}
