//! Abstract Factory: the products of a family come from one factory object.

/// one factory makes two new products
behavior makes_a_family(factory: @abstract_factory, one: @concrete_product, other: @concrete_product) {
    event makes_one = one.new(..) within factory.@create(..);
    event makes_other = other.new(..) within factory.@create(..);
    assert eventually (makes_one and eventually makes_other);
}

/// it makes products of several classes
and behavior makes_several_kinds(factory: @abstract_factory, product+: @concrete_product) {
    assert eventually product.new(..) within factory.@create(..);
}

/// the object asks itself for a product, as a creator with factory methods does
unless behavior asks_itself(factory: @abstract_factory) {
    assert eventually factory.@create(..) not within factory.@create(..) by factory;
}

/// a method comes back with nothing, so it does more than create
unless behavior may_decline {
    event declines = _.@create(..) returns null;
    event lacks_the_key = _.@create(java.lang.String) returns null | _.@create(int) returns null;
    assert eventually (declines and not lacks_the_key);
}

trigger asked_twice(factory: @abstract_factory) {
    event answers = factory.@create(..) returns _;
    assert eventually (answers and next eventually answers);
}
