//! Command: an invoker runs a request that it knows only as an object.

/// the invoker executes a command
behavior is_invoked(command: @command) {
    event executes = command.@execute(..) not by command within _.@invoke(..);
    assert eventually executes;
}

// What is asked for a value is a strategy or plain data, and what is run in the call that brings it is a callback.
/// the command is handed over in one call, and run in a later one with nothing more to go on
and behavior is_deferred(command: @command) {
    event is_handed_over = _.*(.., command, ..) returns _ | _.new(.., command, ..) returns _;
    event is_run = command.@execute() returns _ not by command within _.@invoke(..);
    event answers = command.@execute() returns not null;
    assert eventually (is_handed_over and eventually (is_run and not answers));
}

/// the command is given its receiver, and later has that act
or behavior binds_a_receiver(command: @command, receiver: @receiver) {
    event binds = command.new(.., receiver, ..);
    event acts = receiver.@action(..) directly within command.@execute(..);
    assert eventually (binds and eventually acts);
}

/// the invoker also has it work out results, as it would any collaborator
unless behavior is_consulted(invoker: @invoker, command: @command) {
    event is_consulted = command.*(_, ..) returns not null by invoker;
    event executes = command.@execute(..) returns _;
    assert eventually (is_consulted and not executes);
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
