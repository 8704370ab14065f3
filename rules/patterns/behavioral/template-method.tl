//! Template Method: a fixed outline calls steps that subclasses fill in.

/// the template method calls a primitive operation on its own object
behavior calls_its_step(object: @abstract_class) {
    event takes_step = object.@primitive_operation(..) within object.@template_method(..);
    assert eventually takes_step;
}

/// the step is one that a subclass has filled in
and behavior calls_down(object: @concrete_class) {
    event takes_step = object.@primitive_operation(..) within object.@template_method(..);
    assert eventually takes_step;
}

trigger runs_the_outline(object: @abstract_class) {
    assert eventually object.@template_method(..) returns _;
}
