//! What the language and Lombok supply, annotations, and uses of types.

use super::Exported;
use crate::support::project;

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        the_language_supplies_members_and_modifiers,
        a_static_initialiser_exists_only_if_something_runs,
        annotation_values_are_evaluated,
        each_use_of_a_type_is_a_fact,
        lombok_supplies_accessors_and_constructors,
        lombok_supplies_builders,
        lombok_supplies_delegates_and_loggers,
        lombok_follows_its_configuration,
        lombok_supplies_what_lombok_itself_does needs Jdk,
        an_annotation_of_the_same_name_is_not_lomboks,
    ]
}

fn supplied_by(facts: &Exported, origin: &str) -> Vec<String> {
    let supplied = facts.select("Synthesised", &[1, 0]);
    supplied.iter().filter_map(|row| Some(row.strip_prefix(origin)?.trim().replace("java.lang.", ""))).collect()
}

fn the_language_supplies_members_and_modifiers() {
    let facts = Exported::source("interface A { int N = 1; void m(); enum E { ONE } record R(int x, E... rest) {} }");
    let expected = "A$E#<init>() A$E#valueOf(String) A$E#values() A$R#<init>(int,A$E[]) A$R#equals(Object) \
        A$R#hashCode() A$R#rest A$R#rest() A$R#toString() A$R#x A$R#x()";
    assert_eq!(supplied_by(&facts, "language").join(" "), expected);
    for row in [
        "A abstract",
        "A#N static",
        "A#m() public",
        "A#m() abstract",
        "A$E final",
        "A$R static",
        "A$E#<init>() private",
    ] {
        facts.has("Modifier", row);
    }
    facts.has("Inherit", "A$E java.lang.Enum").has("EnumConstant", "A$E#ONE").has("Create", "A$E#<clinit>() A$E");
}

fn a_static_initialiser_exists_only_if_something_runs() {
    let facts = Exported::source(
        "class A { static final int N = B.M + 1; static final String S = \"n\" + N; }
         class B { static final int M = 2; static int count = 0; } class C { static final int N = B.count; }",
    );
    assert_eq!(facts.select("FieldWrite", &[0, 1]), ["B#<clinit>() B#count", "C#<clinit>() C#N"]);
    assert!(!facts.select("Method", &[0]).contains(&"A#<clinit>()".into()));
    facts.has("TypeUse", "A#N B constant A.java 1");
}

fn annotation_values_are_evaluated() {
    let facts = Exported::source(
        "import org.absent.Scope; enum E { ONE } @interface In {}
         @interface Tag { String[] value(); long size(); double ratio(); E kind(); Class<?> type(); In inner(); Scope scope(); }
         @Tag(value = {A.ROOT + '/' + 2, \"\"\"\n   a\\tb\n    c\"\"\"}, size = 1 << 4, ratio = 1, kind = E.ONE, type = int[].class,
              inner = @In, scope = Scope.ALL)
         class A { static final String ROOT = \"api\"; }",
    );
    let expected = [
        "inner In",
        "kind E#ONE",
        "ratio 1.0",
        "scope org.absent.Scope#ALL",
        "size 16",
        "type int[]",
        "value a\tb\n c",
        "value api/2",
    ];
    assert_eq!(facts.select("AnnotationValue", &[2, 3]), expected);
}

fn each_use_of_a_type_is_a_fact() {
    let facts = Exported::source(
        "class A extends S<G> { F[] f; @N R m(P p) throws T {
           L l = (C) null; if (l instanceof I) try { Object o = K.class; o = new Y[1]; } catch (X | Z e) {} } }",
    );
    let uses: Vec<String> =
        facts.select("TypeUse", &[1, 2, 4]).into_iter().filter(|row| !row.starts_with("java.")).collect();
    let expected = "C cast 2, F field 1, G type-argument 1, I instanceof 2, K class-literal 2, L local 2, N annotation 1, \
        P parameter 1, R result 1, S supertype 1, T throws 1, X catch 2, Y array 2, Z catch 2";
    assert_eq!(uses.join(", "), expected);
    facts.has("TypeArgument", "A S 0 G");
}

fn lombok_supplies_accessors_and_constructors() {
    let facts = Exported::source(
        "import lombok.*; import lombok.experimental.Accessors;
         @Data class A { final String name; boolean isOpen; @Setter(AccessLevel.NONE) int size; static int count;
           public String toString() { val self = new A(\"\"); self.setOpen(V.of(1).withX(2).getX() > 0); return self.getName(); } }
         @Value(staticConstructor = \"of\") @With final class V { int x; public int hashCode() { return 0; } }
         @Getter @Setter @Accessors(fluent = true) @AllArgsConstructor @NoArgsConstructor class F { int n; }",
    );
    let expected = "A#<init>(String) A#canEqual(Object) A#equals(Object) A#getName() A#getSize() A#hashCode() A#isOpen() \
        A#setOpen(boolean) F#<init>() F#<init>(int) F#n() F#n(int) V#<init>(int) V#getX() V#of(int) V#toString() V#withX(int)";
    assert_eq!(supplied_by(&facts, "lombok").join(" "), expected);
    assert_eq!(
        facts.calls(),
        ["V#of(int)", "V#withX(int)", "V#getX()", "A#setOpen(boolean)", "A#getName()"].map(|it| format!("3 {it}"))
    );
    facts.has("Modifier", "V#x final").has("ReturnType", "F#n(int) F");
    assert!(facts.select("FieldWrite", &[0, 1]).contains(&"A#<init>(java.lang.String) A#name".into()));
}

fn lombok_supplies_builders() {
    let facts = Exported::source(
        "import lombok.*; import lombok.experimental.SuperBuilder;
         @Builder(toBuilder = true) class A<T> { T item; @Singular java.util.List<String> entries; }
         @SuperBuilder class Base { int id; } @SuperBuilder class Sub extends Base { int size; void done() {} }
         class Part { @Builder Part(int a) {} static class PartBuilder { PartBuilder twice() { return a(a); } } }
         class Use { void m() { A.<Sub>builder().entry(\"\").build().toBuilder().build().item.done();
           Sub.builder().id(1).size(2).build().done(); Part.builder().twice().build(); } }",
    );
    assert!(facts.unresolved().iter().all(|row| row.starts_with("class ")), "{:?}", facts.unresolved());
    assert_eq!(facts.calls().iter().filter(|call| call.ends_with("Sub#done()")).count(), 2);
    facts.has("Produce", "A$ABuilder#build() A").has("Synthesised", "A$ABuilder lombok");
    facts.has("Inherit", "Sub$SubBuilder Base$BaseBuilder").has("Synthesised", "Part$PartBuilder#a(int) lombok");
}

fn lombok_supplies_delegates_and_loggers() {
    let facts = Exported::source(
        "interface Store<T> { void put(T item); int size(); }
         @lombok.extern.slf4j.Slf4j class A implements Store<String> {
           @lombok.experimental.Delegate Store<String> inner; public int size() { return 0; } }",
    );
    assert_eq!(supplied_by(&facts, "lombok"), ["A#log", "A#put(String)"]);
    let by_method = Exported::source(
        "class B { @lombok.experimental.Delegate Store s() { return null; } } interface Store { void put(); }",
    );
    by_method.has("Call", "B#put() B#s()").has("Call", "B#put() Store#put()");
    facts.has("FieldType", "A#log org.slf4j.Logger").has("Call", "A#put(java.lang.String) Store#put(java.lang.Object)");
}

fn lombok_follows_its_configuration() {
    let class = |name| format!("@lombok.extern.java.Log @lombok.Getter class {name} {{ int mSize; }}");
    let facts = Exported::files(&[
        ("lombok.config", "\u{feff}# Ours\r\nlombok.log.fieldName = LOGGER\r\nlombok.accessors.prefix += m\r\n"),
        ("a/lombok.config", "lombok.accessors.fluent=true"),
        ("a/A.java", &class("A")),
        ("b/lombok.config", "config.stopBubbling = true"),
        ("b/B.java", &class("B")),
    ]);
    assert_eq!(supplied_by(&facts, "lombok"), ["A#LOGGER", "A#size()", "B#getMSize()", "B#log"]);
}

fn lombok_supplies_what_lombok_itself_does() {
    let [ours, theirs] = ["", "generated.jar"].map(|path| {
        let facts = Exported::folder(&project("tests/cases/source/lombok").join(path), &[]);
        let mut rows = [facts.select("Declares", &[1]), facts.select("Modifier", &[0, 1])].concat();
        rows.extend(facts.select("ReturnType", &[0, 1]).into_iter().chain(facts.select("Inherit", &[0, 1])));
        assert!(facts.unresolved().iter().all(|row| !row.starts_with("call ")), "{:?}", facts.unresolved());
        // A logger's field has no initialiser here.
        rows.retain(|row| !row.starts_with("p.Logs#<clinit>"));
        // Lombok's own bookkeeping has `$` in its names, and no program uses it.
        rows.retain(|row| {
            let (class, member) = row.split_once('#').unwrap_or_default();
            let name = member.split('(').next().unwrap();
            let is_of_builder = class.ends_with("Builder") || class.contains("$Make");
            !name.split(' ').next().unwrap().contains('$') && (member.contains('(') || !is_of_builder)
        });
        rows
    });
    assert!(theirs.len() > 2000);
    let only =
        |these: &[String], those: &[String]| Vec::from_iter(these.iter().filter(|it| !those.contains(it)).cloned());
    assert_eq!((only(&ours, &theirs), only(&theirs, &ours)), (vec![], vec![]));
}

fn an_annotation_of_the_same_name_is_not_lomboks() {
    let facts = Exported::source("import lombok.*; import org.spring.Value; @Value class A { int n; }");
    assert_eq!(supplied_by(&facts, "lombok"), [""; 0]);
}
