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

// A method that no subclass replaces only returns something new, and one that is given a product decorates it.
/// an override makes a product from scratch, and no mere list of results
and behavior is_overridden(product: @concrete_product except java.util.ArrayList | java.util.HashSet | java.util.HashMap)
    for "overridden", "lambda" {
        event hands_out = _.@factory_method(..) returns product;
        event wraps = _.@factory_method(@product, ..) returns product | _.@factory_method(_, @product, ..) returns product;
        assert eventually (hands_out and not wraps);
    }

/// the creator asks itself for the product, and a subclass can answer
or behavior is_a_hook(creator+: @concrete_creator, product except java.util.ArrayList | java.util.HashSet | java.util.HashMap) {
    event asks = creator.@factory_method(..) returns product by creator;
    event fills_in = creator.@factory_method(.., product, ..) returns product;
    assert eventually (asks and not fills_in);
}

/// the argument chooses among classes of product
or behavior chooses(product+: @concrete_product) for "parameterized" {
    event hands_out = _.@factory_method(..) returns product;
    assert eventually hands_out;
}

/// the method comes back with nothing, so it does more than create
unless behavior may_decline for "overridden", "default-product" {
    event declines = _.@factory_method(..) returns null;
    event lacks_the_key = _.@factory_method(java.lang.String) returns null | _.@factory_method(int) returns null;
    assert eventually (declines and not lacks_the_key);
}

trigger asked(creator: @concrete_creator) {
    assert eventually creator.@factory_method(..) returns not null;
}
