//! Factory Method: the creator answers with a product that it has made.

/// the factory method returns a product that the creator has made
behavior makes_its_product(creator: @creator, product: @product) {
    event makes = product.new(..) within creator.*(..);
    event hands_out = creator.@factory_method(..) returns product;
    assert eventually (makes and eventually hands_out);
}

trigger asked(creator: @creator) {
    assert eventually creator.@factory_method(..) returns _;
}
