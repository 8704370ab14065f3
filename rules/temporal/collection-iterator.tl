//! A collection is not changed while it is being iterated.

/// {i} is used after {c} was changed
property collection_iterator(
    // These promise iterators that survive a change.
    c: java.util.Collection except java.util.concurrent.* | java.util.RegularEnumSet | java.util.JumboEnumSet,
    i: java.util.Iterator | java.util.Enumeration
) {
    starting event create = c.iterator() returns i | c.listIterator(..) returns i | c.descendingIterator() returns i
        | c.elements() returns i;

    // A call that says it changed nothing, or that throws, is no change.
    event update = c.add(_) returns true | c.addAll(..) returns true | c.offer*(..) returns true
        | c.remove(java.lang.Object) returns true | c.removeAll(_) returns true | c.retainAll(_) returns true
        | c.removeIf(_) returns true | c.removeElement(_) returns true | c.remove*Occurrence(_) returns true
        | c.poll*(..) returns not null
        | c.add(int, _) returns _ | c.addFirst(_) returns _ | c.addLast(_) returns _ | c.push(_) returns _
        | c.addElement(_) returns _ | c.insertElementAt(..) returns _
        | c.remove() returns _ | c.remove(int) returns _ | c.removeFirst() returns _ | c.removeLast() returns _
        | c.pop() returns _ | c.removeElementAt(_) returns _ | c.removeAllElements() returns _
        | c.clear() returns _ | c.sort(_) returns _
        | java.util.Collections.sort(c, ..) returns _ | java.util.Collections.addAll(c, _) returns true;

    // A removal can end a loop early, with no exception.
    event use = i.next() | i.previous() | i.nextElement() | i.remove() | i.add(_) | i.set(_) | i.forEachRemaining(_)
        | i.hasNext() returns false;

    // It comes between an update that the iterator itself makes and its next use.
    event own_update = i.remove() returns _ | i.add(_) returns _;

    never create any* update use;
}
