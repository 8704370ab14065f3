import java.util.*;

abstract class Worker { abstract void work(); }
class Digger extends Worker { void work() {} } // $ subsystem_class
class Carter extends Worker { void work() {} } // $ subsystem_class
class Smelter extends Worker { void work() {} } // $ subsystem_class
class MineFacade { // $ facade variant:collected
    private final List<Worker> workers = List.of(new Digger(), new Carter(), new Smelter());
    void startDay() { rouse(workers); } // $ operation
    private static void rouse(List<Worker> shift) { shift.forEach(worker -> worker.work()); }
}

class Decoder { void decode() {} }
class Mixer { void mix() {} }
class Encoder { void encode() {} }
class Converter { // $ facade variant:local
    static void convert() {
        new Decoder().decode();
        new Mixer().mix();
        new Encoder().encode();
    }
}
class Player { void save() { Converter.convert(); } } // $ client

// Its client works the parts as well, so it hides nothing.
class Studio { // $ weak:facade variant:held
    private final Decoder decoder = new Decoder();
    private final Mixer mixer = new Mixer();
    private final Encoder encoder = new Encoder();
    void record() { decoder.decode(); mixer.mix(); encoder.encode(); }
}
class Engineer { void work(Studio studio, Mixer mixer) { studio.record(); mixer.mix(); } }
