//! Mediator: colleagues reach each other only through it.

/// what one colleague tells the mediator reaches another
behavior relays(mediator: @mediator, sender, recipient: @colleague) {
    event reaches = recipient.@receive(..) within mediator.@notify(..) by sender;
    assert eventually reaches;
}

/// the one who tells it is a colleague too
and behavior joins_peers(mediator: @mediator, sender: @colleague, recipient: @colleague) {
    event reaches = recipient.@receive(..) within mediator.@notify(..) by sender;
    assert eventually reaches;
}

trigger is_told(mediator: @mediator, sender: @colleague) {
    assert eventually mediator.@notify(..) returns _ by sender;
}
