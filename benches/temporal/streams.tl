/// {s} is written while it is not open
property open_when_written(s: Stream) {
    assert always (s.write() implies (not s.close() since s.open()));
}
