//! Factory Method: the creator answers with a product that it has made.

/// the factory method returns a product that the creator has made
behavior makes_its_product(product: @concrete_product) {
    // A creator may make its products ahead.
    event makes = product.new(..) within _.@factory_method(..)
        | product.new(..) within @concrete_creator.new(..)
        | product.new(..) within @concrete_creator.<clinit>();
    event hands_out = _.@factory_method(..) returns product;
    assert eventually (makes and eventually hands_out);
}

trigger asked(creator: @concrete_creator) {
    assert eventually creator.@factory_method(..) returns not null;
}
