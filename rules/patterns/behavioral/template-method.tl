//! Template Method: a fixed outline calls steps that subclasses fill in.

// Little of a library's work is recorded, so no run speaks against it.
/// a library's template method calls a step that the program has filled in
behavior calls_into_the_program(object: @concrete_class) for "library-outline" {
    event takes_step = object.@primitive_operation(..) within object.@template_method(..);
    assert eventually takes_step;
}

/// the template method calls a primitive operation on its own object
behavior calls_its_step(object: @abstract_class) {
    event takes_step = object.@primitive_operation(..) within object.@template_method(..);
    assert eventually takes_step;
}

// A method that reads one abstract property outlines no algorithm.
/// a subclass has filled in a step that is more than a getter
and behavior calls_down(object: @concrete_class) {
    event takes_step = object.@primitive_operation(..) within object.@template_method(..);
    event reads = object.get*() within object.@template_method(..);
    assert eventually (takes_step and not reads);
}

/// one run of the outline takes several steps that a subclass has filled in
or behavior takes_steps(object: @concrete_class) {
    event takes_step = object.@primitive_operation(..) within object.@template_method(..);
    event is_done = object.@template_method(..) returns _;
    assert eventually (takes_step and next (not is_done until takes_step));
}

trigger runs_the_outline(object: @abstract_class) {
    assert eventually object.@template_method(..) returns _;
}
