//! Template Method: a fixed outline calls steps that subclasses fill in.

/// the template method calls a primitive operation on its own object
behavior calls_its_step(object: @abstract_class) {
    event takes_step = object.@primitive_operation(..) within object.@template_method(..);
    assert eventually takes_step;
}

trigger runs_the_outline(object: @abstract_class) {
    assert eventually object.@template_method(..) returns _;
}
