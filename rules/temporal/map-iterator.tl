//! A map is not changed while its keys, values or entries are being iterated.

/// {i}, an iterator over {v}, is used after {m} was changed
property map_iterator(
    // These promise iterators that survive a change.
    m: java.util.Map except java.util.concurrent.* | java.util.EnumMap | java.util.Properties,
    v: java.util.Collection,
    i: java.util.Iterator
) {
    starting event view = m.keySet() returns v | m.values() returns v | m.entrySet() returns v
        | m.navigableKeySet() returns v | m.descendingKeySet() returns v | m.sequenced*() returns v;
    event create = v.iterator() returns i;

    // A new value for a key that is there already is no change.
    event update = m.put(_, _) returns null | m.putIfAbsent(_, _) returns null | m.putAll(_) returns _
        | m.remove(_) returns not null | m.remove(_, _) returns true | m.poll*() returns not null | m.clear() returns _
        | v.remove(_) returns true | v.removeAll(_) returns true | v.retainAll(_) returns true
        | v.removeIf(_) returns true | v.clear() returns _;

    event use = i.next() | i.remove() | i.forEachRemaining(_);

    // Only the exception shows that a call such as `computeIfAbsent` or `merge` has added a key.
    event refused = i.next() throws java.util.ConcurrentModificationException;

    // It comes between an update that the iterator itself makes and its next use.
    event own_update = i.remove() returns _;

    // A map hands out the same view again and again.
    never create any* (update view* use | refused);
}
