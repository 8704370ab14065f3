import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.*;

interface Listener { void hear(); }
class Slot<T> {
    private T value;
    T get() { return value; }
    void set(T value) { this.value = value; }
}
class Tools {
    static <T> List<T> copy(Collection<T> items) { return new ArrayList<>(items); }
    static void tell(Iterable<Listener> listeners) { for (Listener listener : listeners) listener.hear(); }
}

class Holding {
    Listener plain;
    Optional<Listener> optional;
    final AtomicReference<Listener> atomic = new AtomicReference<>();
    final Slot<Listener> slot = new Slot<>();
    Supplier<Listener> lazy;
    final List<Listener> list = new ArrayList<>();
    final Map<String, List<Listener>> topics = new HashMap<>();
    final List<WeakReference<Listener>> weak = new ArrayList<>();
    Listener[] array;

    Holding(Listener listener) { setPlain(listener); } // keeps: plain
    void setPlain(Listener listener) { plain = Objects.requireNonNull(listener); } // keeps: plain
    void setOptional(Listener listener) { optional = Optional.ofNullable(listener); } // keeps: optional
    void setAtomic(Listener listener) { atomic.set(listener); } // keeps: atomic
    void setSlot(Listener listener) { slot.set(listener); } // keeps: slot
    void add(Listener listener) { all().add(listener); } // keeps: list
    void subscribe(Listener listener) { topics.computeIfAbsent("", key -> new ArrayList<>()).add(listener); } // keeps: topics
    void addWeak(Listener listener) { weak.add(new WeakReference<>(listener)); } // keeps: weak
    void setArray(List<Listener> listeners) { array = listeners.toArray(new Listener[0]); } // keeps: array
    void addToCopy(Listener listener) { snapshot().add(listener); } // keeps: none
    void remove(Listener listener) { all().remove(listener); } // takes: list

    Listener plain() { return plain; }
    List<Listener> all() { return list; }
    List<Listener> snapshot() { return Tools.copy(list); }
    void each(Consumer<Listener> action) { list.forEach(action); }
    void tell(Listener listener) { listener.hear(); }

    void byGetter() { plain().hear(); } // uses: plain/one/hear
    void byHelper() { tell(plain); } // uses: plain/one/hear
    void byOptional() { optional.ifPresent(Listener::hear); } // uses: optional/one/hear
    void byAtomic() { atomic.get().hear(); } // uses: atomic/one/hear
    void bySlot() { slot.get().hear(); } // uses: slot/one/hear
    void bySupplier() { lazy.get().hear(); } // uses: lazy/one/hear
    void byCopy() { for (Listener listener : snapshot()) listener.hear(); } // uses: list/element/hear
    void byTool() { Tools.tell(list); } // uses: list/element/hear
    void byStream() { list.stream().filter(Objects::nonNull).forEach(this::tell); } // uses: list/element/hear
    void byConsumer() { each(listener -> listener.hear()); } // uses: list/element/hear
    void byTopic() { topics.getOrDefault("", List.of()).forEach(Listener::hear); } // uses: topics/element/hear
    void byWeak() { weak.stream().map(WeakReference::get).forEach(Listener::hear); } // uses: weak/element/hear
    void byArray() { for (Listener listener : array.clone()) listener.hear(); } // uses: array/element/hear
    void byBulk() { var all = new HashSet<Listener>(); all.addAll(list); all.iterator().next().hear(); } // uses: list/element/hear
    void byOther(List<Listener> others) { Tools.copy(others).get(0).hear(); list.size(); } // uses: none
}
