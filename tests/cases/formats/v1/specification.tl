//! Every construct of the specification language.

/// {w} is written while it is closed
property formula(w: java.io.Writer | `Plain` except java.util.concurrent.*, t) from outside {
    starting event write = w.write(int) in t | w.append(.., "text", ..) returns not null | w.`odd name`(-1, true, ..);
    event other = w.flush*() throws _ not by w within app.Log.*(..) not directly within _.<init>(..) in "main"
        | w.lock := null | collected w | w.new(byte[], _) returns _;

    assert always (write implies historically not w.close() returns _) and (true unless false)
        or (next other until eventually previously once other since other);
}

property forbidden(w: Writer) {
    never w.close() any* w.write(..);
}

property expression(w: Writer) {
    matches w.write(..)+ (!w.write(..) | w.flush())?;
}

property protocol(w: Writer, any c) {
    machine {
        initial open;
        final open, "shut for good";
        open -> open: w.write(..) | w.getChannel() returns c | c.force(..);
        open -> "shut for good": w.close();
    }
}
