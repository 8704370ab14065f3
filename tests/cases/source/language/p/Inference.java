package p;

import static java.util.stream.Collectors.*;

import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

class Inference {
    record Person(String name, int age, List<String> tags) implements Comparable<Person> {
        Person {
            Objects.requireNonNull(name);
        }

        Person(String name) { this(name, 0, List.of()); }
        public int compareTo(Person other) { return name.compareTo(other.name()); }
    }

    abstract static class Builder<B extends Builder<B>> {
        abstract B self();
        B named(String name) { return self(); }
    }

    void take(Supplier<String> supplier) {}
    void take(Runnable runnable) {}
    void measure(ToIntFunction<String> function) {}
    void measure(Function<String, Integer> function) {}
    static <A, B> B apply(Function<A, B> function, Supplier<A> source) { return null; }
    static <T> T either(T a, T b) { return a; }

    void lambdas(List<Person> people, ExecutorService pool, Builder<?> builder, boolean flag) throws Exception {
        people.stream()
                .flatMap(person -> person.tags().stream().map(tag -> Map.entry(tag.trim(), person)))
                .collect(groupingBy(entry -> entry.getKey().length(), TreeMap::new, mapping(Map.Entry::getValue, toList())))
                .firstEntry().getValue().get(0).age();
        people.sort(Comparator.comparing(Person::name).thenComparing(person -> person.tags().size()).reversed());
        people.sort(Comparator.comparing(person -> person.name(), (a, b) -> a.compareToIgnoreCase(b)));
        people.stream().collect(collectingAndThen(toMap(Person::name, it -> it), map -> map.values())).iterator().next().tags();
        people.stream().map(Person::age).map(String::valueOf).map(Person::new).toArray(Person[]::new)[0].name();
        people.stream().map(Person::tags).forEach(System.out::println);
        Stream.of("a").map(String::toUpperCase).mapToInt(Integer::parseInt).forEach(System.out::println);
        apply(text -> text.length(), () -> "text").intValue();
        Optional.of(1).map(n -> flag ? n.toString() : null).orElseThrow(IllegalStateException::new).isEmpty();
        CompletableFuture.supplyAsync(() -> people).thenCompose(all -> CompletableFuture.completedFuture(all.get(0))).get().age();
        pool.submit(() -> people.size()).get().intValue();
        pool.submit(() -> people.clear());
        pool.submit(() -> { throw new IOException(); });
        take(() -> "value");
        take(() -> { while (true) {} });
        take(people::clear);
        take(people::toString);
        measure((String text) -> text.length());
        measure((String text) -> Integer.valueOf(text));
        builder.named("a").named("b").self();
        either(1, 2.0).intValue();
        either(new ArrayList<String>(), new LinkedList<String>()).get(0).length();
        Function<String, Function<Integer, Character>> curried = text -> at -> text.charAt(at.intValue());
        Object marked = (Runnable & Serializable) () -> people.clear();
        var sorted = new TreeSet<>(people);
        sorted.first().compareTo(sorted.last());
        Comparator<Person> byAge = new Comparator<>() {
            public int compare(Person a, Person b) { return a.age() - b.age(); }
        };
        try {
            pool.submit(() -> 1).get();
        } catch (ExecutionException | RuntimeException failure) {
            failure.getCause();
        }
    }

    String text;

    int bindings(Object value) {
        if (value instanceof StringBuilder text && text.length() > 0) {
            return text.capacity();
        }
        text.length();
        if (!(value instanceof StringBuffer text) || text.length() == 0) {
            return this.text.length();
        }
        while (!(value instanceof List<?> list)) {
            value = text.reverse();
        }
        return switch (list.size()) {
            case 0, 1 -> text.length();
            default -> { yield value instanceof Person person ? person.age() : 0; }
        };
    }
}
