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

// A method that no subclass replaces is only one that returns something new.
/// the product is chosen by the class that overrides the method
and behavior is_overridden(product: @concrete_product) for "overridden", "lambda" {
    event hands_out = _.@factory_method(..) returns product;
    assert eventually hands_out;
}

/// the creator asks itself for the product, and a subclass can answer
or behavior is_a_hook(creator+: @concrete_creator) {
    event asks = creator.@factory_method(..) by creator;
    assert eventually asks;
}

/// the argument chooses among classes of product
or behavior chooses(product+: @concrete_product) for "parameterized" {
    event hands_out = _.@factory_method(..) returns product;
    assert eventually hands_out;
}

/// the method comes back with nothing, so it does more than create
unless behavior may_decline for "overridden", "default-product" {
    assert eventually _.@factory_method(..) returns null;
}

/// the method gives back what it was given
unless behavior passes_through(given) {
    assert eventually _.@factory_method(.., given, ..) returns given;
}

trigger asked(creator: @concrete_creator) {
    assert eventually creator.@factory_method(..) returns not null;
}
