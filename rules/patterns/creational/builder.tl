//! Builder: a product is put together step by step.

/// a builder is given a part, and afterwards hands over the result
behavior builds_then_hands_over(builder: @builder) {
    event adds_part = builder.@build_part(..);
    event hands_over = builder.@get_result(..) returns not null;
    assert eventually (adds_part and eventually hands_over);
}

// Any object with a setter and a getter does that much. A builder's steps go into a new product.
/// a step gives the builder back for the next, and the result is made when it is asked for
and behavior chains_steps(builder: @builder, product) {
    event adds_part = builder.@build_part(..) returns builder;
    event makes = product.new(..) within builder.@get_result(..);
    event hands_over = builder.@get_result(..) returns product;
    assert eventually (adds_part and eventually (makes and eventually hands_over));
}

/// the result is made from the builder, or from a part that it was given
or behavior passes_parts_on(builder: @builder, part) {
    event adds_part = builder.@build_part(.., part, ..);
    event uses = _.new(.., part, ..) within builder.@get_result(..)
        | @product.new(.., builder, ..) within builder.@get_result(..);
    event hands_over = builder.@get_result(..) returns not null;
    assert eventually (adds_part and eventually (uses and eventually hands_over));
}

/// the builder starts with a product, shapes it in a step, and hands it over
or behavior shapes_the_product(builder: @builder, product: @product except java.util.Collection | java.util.Map) {
    event makes = product.new(..) within builder.*(..)
        | product.new(..) within builder.new(..)
        | builder.new(product);
    event shapes = product.* := _ within builder.@build_part(..) not within product.new(..)
        | product.*(..) directly within builder.@build_part(..);
    event hands_over = builder.@get_result(..) returns product;
    assert eventually (makes and eventually (shapes and not makes and eventually hands_over));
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
