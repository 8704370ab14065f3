//! Singleton: everyone gets the same object.

/// the access point gives the same instance twice
behavior stays_the_same(instance: @singleton) {
    event gives = _.@get_instance(..) returns instance;
    assert eventually (gives and next eventually gives);
}

trigger asked_twice {
    event answers = _.@get_instance(..) returns not null;
    assert eventually (answers and next eventually answers);
}
