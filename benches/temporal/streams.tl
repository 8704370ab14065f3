/// {s} is written after it was closed
property not_written_when_closed(s: Stream) {
    event opens = s.open();
    event writes = s.write();
    event closes = s.close();

    assert always (writes implies not once closes);
}
