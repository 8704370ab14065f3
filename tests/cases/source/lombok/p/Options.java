package p;

import java.io.IOException;
import java.util.*;
import lombok.*;
import lombok.Builder.Default;
import lombok.experimental.*;
import lombok.experimental.Delegate;
import lombok.extern.java.Log;

// generated.jar holds what Lombok makes of this: see All.java
@Accessors(fluent = true) @Getter @Setter class Outer {
    @Accessors(chain = false) int count;
    @Accessors(fluent = false) boolean isOn;
    @Getter @Setter static class Inner { int size; boolean isOpen; boolean open() { return isOpen; } }
}
@Accessors(prefix = {"m", "_", ""}) @Data @With @AllArgsConstructor @Builder(setterPrefix = "set") class Prefixes {
    int mCount; int _depth; int more; @Singular List<String> mNames; @Accessors(prefix = {}) int mKept;
}
@Accessors(prefix = "f") @SuperBuilder @Getter class PrefixedBase { int fSize; int other; }
@Data class Booleans {
    boolean open, isOpen, locked, isShut, is1st, island; Boolean isBoxed;
    boolean getLocked() { return locked; } void setIsShut(boolean shut) {}
}
@Getter @Setter @Accessors(makeFinal = true, chain = true) class Finals { @Getter @Setter static int all; @With int one; Finals(int one) {} }
@Data class ToleratedConstructor { final int a; @Tolerate ToleratedConstructor() { a = 0; } }
@Data(staticConstructor = "of") class WrittenAndStatic { final int a; WrittenAndStatic(int a) { this.a = a; } }
@Value(staticConstructor = "of") @AllArgsConstructor class StaticIgnored { int a; }
@Data @NoArgsConstructor(access = AccessLevel.NONE) class NoneAtAll { int a; }
@Value @FieldDefaults(level = AccessLevel.PROTECTED) class OwnDefaults { int a; int $b = 0; }
@Value @NonFinal class OpenValue { int a; }
@Data final class FinalOfObject extends Object { int a; }
@Data class OwnCanEqual { int a; boolean canEqual(Object o) { return true; } }
@Data class ToleratedEquals { int a; @Tolerate boolean equals(int b) { return true; } }
@Builder @RequiredArgsConstructor @AllArgsConstructor class Defaulted { @Default final int a = 1; int b; }
@Data @SuperBuilder class DataAndSuper { int a; }
@With @AllArgsConstructor abstract class AbstractWith { int a; }
@WithBy @AllArgsConstructor class Transformed<T> { int a; long b; float c; char d; boolean isE; T f; List<T> g; }
@Builder(access = AccessLevel.PACKAGE, toBuilder = true) class Hidden { int a; @Singular List<String> names; }
@Builder(access = AccessLevel.PROTECTED, toBuilder = true, builderClassName = "Maker") class Guarded { int a; }
@Builder(builderMethodName = "") class NoEntry { int a; }
@Builder class WrittenInPart {
    int a, b, c;
    static WrittenInPartBuilder builder(int a) { return new WrittenInPartBuilder(); }
    static class WrittenInPartBuilder {
        WrittenInPartBuilder a(int high, int low) { return this; }
        @Tolerate WrittenInPartBuilder b(String b) { return this; }
        WrittenInPart build(int unused) { return null; }
    }
}
class Shared {
    @Builder Shared(int a) throws IOException {}
    @Builder(builderMethodName = "other", buildMethodName = "finish") static Shared of(int a, String b) { return null; }
    @Builder(builderMethodName = "sending") void send(String text, int... codes) {}
}
class Generic<T> { T item; @Builder(toBuilder = true) static <T> Generic<T> of(T item) { return null; } }
@SuperBuilder class Customised<T> {
    T a; int b;
    public abstract static class CustomisedBuilder<T, C extends Customised<T>, B extends CustomisedBuilder<T, C, B>> {
        public B b(int b) { return self(); }
    }
    private static final class CustomisedBuilderImpl<T> extends CustomisedBuilder<T, Customised<T>, CustomisedBuilderImpl<T>> {
        public Customised<T> build() { return new Customised<>(this); }
    }
}
@SuperBuilder(builderMethodName = "start", buildMethodName = "end", setterPrefix = "with") class Renamed { @Singular Set<String> tags; }
@Builder class Plurals {
    @Singular List<String> quizzes, matrices, statuses, movies, fieldMice, women, chairMen, shoes, heroes, theses, bases,
        analyses, crises, moves, zombies, soliloquies, hives, natives, classes, matches, boxes, taxes, dishes, wolves,
        scarves, saves, teaLeaves, buses, userIDs, slices, grandChildren;
    @Singular Iterable<? extends Number> numbers; @Singular Collection<?> things; @Singular SortedMap<String, int[]> rows;
    @Singular @SuppressWarnings("rawtypes") Map raws;
}
@Builder record Listing(@Singular List<String> items, int size) {}
record Compact(int a) { @Builder Compact {} }
@FieldNameConstants(level = AccessLevel.PACKAGE, innerTypeName = "Names") @ToString class Picked {
    @ToString.Exclude int a; @FieldNameConstants.Exclude int b; transient int c; @FieldNameConstants.Include static int d;
}
@FieldNameConstants(onlyExplicitlyIncluded = true) @ToString class NonePicked { @ToString.Include int a; }
@FieldNameConstants class MoreNames { int a, b; static class Fields { static final String a = "A", c = "C"; } }
@FieldNameConstants record RecordNames(int a) {}
@StandardException(access = AccessLevel.PROTECTED) class Partial extends RuntimeException { Partial(String message) { super(message); } }
class Holder { @UtilityClass class Nested { int n; @Builder String make(int a) { return ""; } } }
@Log(access = AccessLevel.PROTECTED) class Logs {}
@Log class OwnLog { int log; }
@Getter(AccessLevel.NONE) @Data class Muted { int a; @Getter int b; }
class Lazy { @Delegate private Bag bag() { return null; } }
class OfData { @Delegate Muted muted; }
class Locals { void run() { @Data class Local { int a; } new Object() { @Getter int b; }; } }
@SuperBuilder class OwnConstructor { int a; OwnConstructor(OwnConstructorBuilder<?, ?> builder) {} }
