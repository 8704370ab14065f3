//! The facts that follow from others.

use super::ask;
use crate::support::Scratch;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        forwarding_needs_the_same_signature_and_another_receiver,
        creating_returning_and_producing,
        declared_elements,
        elements_of_raw_containers_come_from_their_use,
        elements_are_followed_through_views,
        changes_reach_a_container_through_views_but_not_copies,
    ]
}

fn answers(text: &str, goal: &str) -> Vec<String> {
    ask(&Scratch::with(&[("A.java", &format!("import java.util.*; {text}"))]), goal, &["A.java"])
}

fn forwarding_needs_the_same_signature_and_another_receiver() {
    let text =
        "class A { A next; void own() { own(); } void chain() { next.chain(); } void up() {} void up(int x) { up(); }
                          static void again() { again(); } }
                class B extends A { B() { super(); } void up() { super.up(); } }";
    assert_eq!(answers(text, "Forward(a, b)"), ["A#chain(),A#chain()", "B#up(),A#up()"]);
}

fn creating_returning_and_producing() {
    let text = "class B extends A {} class A { A kept;
        A either(boolean b) { A made = new B(); return b ? made : null; }
        A lazy() { if (kept == null) kept = new A(); return kept; }
        A other() { new B(); return kept; }
        void refer() { Runnable r = B::new; } }";
    assert_eq!(answers(text, "Create(m, c)"), ["A#either(boolean),B", "A#lazy(),A", "A#other(),B", "A#refer(),B"]);
    assert_eq!(answers(text, "Produce(m, c)"), ["A#either(boolean),B", "A#lazy(),A"]);
    assert_eq!(
        answers(text, "Return(m, c)"),
        ["A#either(boolean),A", "A#either(boolean),B", "A#lazy(),A", "A#other(),A"]
    );
}

fn declared_elements() {
    let text = "class X {} class Y {} class Xs extends ArrayList<X> {} class More extends Xs {}
        class A<T extends Y> { X[][] grid; Map<X, Set<? extends Y>> map; List<T> bound; More more; Optional<X> one; List<Class<X>> types; }";
    let elements = ["bound,Y", "grid,X", "map,X", "map,Y", "map,java.util.Set", "more,X", "types,java.lang.Class"];
    assert_eq!(answers(text, "FieldElement(f, e)"), elements.map(|row| format!("A#{row}")));
    assert_eq!(answers(text, "Aggregate(c, \"X\")"), ["A", "More", "Xs"]);
}

fn elements_of_raw_containers_come_from_their_use() {
    let text = "class X {} class Y {} class Z {} class Own extends Vector { void put(Z z) { addElement(z); } }
        class A { Vector added, cast, shown, unused; Hashtable table;
            void add(X x) { added.addElement(x); table.put(\"k\", new Z()); }
            void each() { Enumeration e = cast.elements(); Object o = e.nextElement(); Y y = (Y) o; }
            Iterator shown() { return shown.iterator(); } }
        class Client { Z first(A a) { return (Z) a.shown().next(); } }";
    let elements = ["A#added,X", "A#cast,Y", "A#shown,Z", "A#table,Z", "A#table,java.lang.String"];
    assert_eq!(answers(text, "FieldElement(f, e)"), elements);
    assert_eq!(answers(text, "Aggregate(c, \"Z\")"), ["A", "Own"]);
}

fn elements_are_followed_through_views() {
    let text = "class A { List<A> list; Map<String, A> map; A[] array; Optional<A> one; A f() { return this; }
        void copy() { for (A a : new ArrayList<>(list)) a.f(); }
        void stream() { list.stream().filter(a -> true).forEach(A::f); }
        void entry() { for (Map.Entry<String, A> e : map.entrySet()) e.getValue().f(); }
        void first() { Arrays.asList(array.clone()).stream().findFirst().ifPresent(a -> a.f()); }
        void mapped() { list.stream().map(a -> this).forEach(a -> a.f()); }
        void single() { one.get().f(); } }";
    let goal = "CallSite(m, \"A#f()\", _, _, _s), Receiver(_s, _v), ElementOf(_v, _c), FieldRead(_, f, _, _, _c)";
    let found: Vec<String> = answers(text, goal).iter().map(|row| without_nodes(row)).collect();
    assert_eq!(found, ["A#copy(),A#list", "A#entry(),A#map", "A#first(),A#array", "A#stream(),A#list"]);
}

fn changes_reach_a_container_through_views_but_not_copies() {
    let text = "class A { List<A> list; Map<String, A> map;
        void view(A a) { list.listIterator().add(a); map.keySet().clear(); }
        void copy(A a) { new ArrayList<>(list).add(a); new HashMap<>(map).clear(); } }";
    for (goal, expected) in
        [("AddsElement(m, _c, _)", "A#view(A),A#list"), ("RemovesElement(m, _c)", "A#view(A),A#map")]
    {
        let found = answers(text, &format!("{goal}, FieldRead(_, f, _, _, _c)"));
        assert_eq!(found.iter().map(|row| without_nodes(row)).collect::<Vec<_>>(), [expected]);
    }
}

fn without_nodes(row: &str) -> String {
    row.split(',').filter(|cell| cell.parse::<u32>().is_err()).collect::<Vec<_>>().join(",")
}
