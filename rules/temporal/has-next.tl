//! An iterator is asked whether it has more before each element is taken.
//!
//! This is the rule that `--strict` checks. Without that flag, code may also know the element to be there in other ways.

/// {i} is advanced although `hasNext` has not just said that it has more
property has_next(i: java.util.Iterator) from outside {
    event has_more = i.hasNext() returns true;
    event advance = i.next();

    assert always (advance implies previously has_more);
}
