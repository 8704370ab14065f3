//! Builder: a product is put together step by step.

/// a builder is given a part, and afterwards hands over the result
behavior builds_then_hands_over(builder: @builder) {
    event adds_part = builder.@build_part(..);
    event hands_over = builder.@get_result(..) returns not null;
    assert eventually (adds_part and eventually hands_over);
}

trigger given_a_part_and_asked(builder: @builder) {
    assert eventually builder.@build_part(..) and eventually builder.@get_result(..) returns _;
}

/// one run of the director takes several steps
behavior is_directed {
    event adds_part = _.@build_part(..) within _.@construct(..);
    event is_done = _.@construct(..) returns _;
    assert eventually (adds_part and next (not is_done until adds_part));
}

trigger constructs {
    assert eventually _.@construct(..) returns _;
}
