//! Command: an invoker runs a request that it knows only as an object.

/// the invoker executes a command
behavior is_invoked(command: @command) {
    event executes = command.@execute(..) not by command within _.@invoke(..);
    assert eventually executes;
}

trigger invokes_with_a_command_at_hand(invoker: @invoker, command: @command) {
    event is_given = invoker.*(.., command, ..);
    assert eventually (is_given and eventually invoker.@invoke(..) returns _);
}

// The invoker is a library's.
/// an executed command has its receiver act
behavior drives_its_receiver(command: @command, receiver: @receiver) {
    event acts = receiver.@action(..) within command.@execute(..);
    assert eventually acts;
}
