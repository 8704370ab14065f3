package p;

import java.util.*;
import lombok.*;
import lombok.experimental.*;
import lombok.experimental.Delegate;

// generated.jar holds what Lombok 1.18.42 makes of the sources beside it: javac -cp lombok.jar:jsr305.jar p/*.java q/*.java
@Data class Plain<T> {
    final String name; boolean isOpen; boolean done; Boolean wrapped;
    @NonNull T item;
    int xPos; static int count; transient int $skipped; final int fixed = 1;
}
@Data class Derived extends Plain<String> {
    Derived() { super("", ""); }
    int extra; public int getextra() { return 0; } void setExtra(int... all) {}
}
@Value class Point { int x; @NonFinal int y; @PackagePrivate int z; static int n; }
@Value(staticConstructor = "of") @With class Pair<A, B extends Number> { A a; B b; }
@Value @Builder(toBuilder = true) class Order {
    @Builder.Default int size = 1;
    @Singular List<String> entries;
    @Singular("child") Set<? extends Order> children;
    @Singular Map<String, Integer> indices;
}
@Builder @NoArgsConstructor @AllArgsConstructor(access = AccessLevel.PRIVATE) class Both { int a; }
@Data @Builder class Built { final int a; int b; }
@Builder record Row(int a, String b) {}
@With record Cell(int a, String b) {}
@SuperBuilder(toBuilder = true) @Getter abstract class Base { int id; }
@SuperBuilder(toBuilder = true) class Sub extends Base { int size; }
@Getter @RequiredArgsConstructor enum Level { LOW(1); final int n; }
@UtilityClass class Tools { int n; void run() {} class In {} }
@FieldNameConstants class Named { int first; static int second; }
@FieldNameConstants(asEnum = true) class Listed { int first; }
@StandardException class Failure extends Exception {}
@Getter @Setter @Accessors(chain = true, prefix = "m") class Prefixed { int mSize; int other; }
@Getter @Setter @Accessors(fluent = true, makeFinal = true) class Fluent { boolean on; }
@EqualsAndHashCode @ToString final class Closed {
    @Getter(lazy = true) private final String text = "";
    @Getter(AccessLevel.PROTECTED) static int all;
    @Synchronized void go() {}
}
@FieldDefaults(level = AccessLevel.PRIVATE, makeFinal = true) @RequiredArgsConstructor(staticName = "make") class Defaults {
    int a; public int b;
}
interface Adds { boolean add(String s); } interface Clears { void clear(); } interface Bag extends Adds, Clears {}
class Whole { @Delegate Bag bag; }
class Typed { @Delegate(types = Adds.class) List<String> list; }
class Less { @Delegate(excludes = Clears.class) Bag bag; }
class Factory {
    @Builder(builderMethodName = "start", buildMethodName = "end", setterPrefix = "with")
    static <T> List<T> make(T one, int n) { return null; }
    @Builder Factory(int a) {}
}
@Getter class Tolerant {
    int a;
    @Tolerate int getA(int b) { return a; } @Setter int c;
    @Tolerate void setC(String s) {}
}
@NoArgsConstructor(force = true) @Data class Forced { final int a; }
