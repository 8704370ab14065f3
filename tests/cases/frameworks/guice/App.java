package app;

import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import com.google.inject.*;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.name.Named;
import com.google.inject.name.Names;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Set;

@Retention(RetentionPolicy.RUNTIME) @BindingAnnotation @interface Backup {}
interface Log { void write(); }
class FileLog implements Log { public void write() {} }
class RollingLog extends FileLog { public void write() {} }
class TapeLog implements Log { public void write() {} }
class NetLog implements Log { public void write() {} }
class QuietLog implements Log { public void write() {} }
interface Plugin {}
class Spell implements Plugin {}
class Count implements Plugin {}
class Unused implements Plugin {}
interface Db {}
class H2 implements Db {}
class Oracle implements Db {}
class Databases implements Provider<Db> { public Db get() { return new H2(); } }
@ImplementedBy(Lru.class) interface Cache {}
class Lru implements Cache {}
class Fifo implements Cache {}
interface Queue<T> {}
class Ring implements Queue<String> {}
class Heap implements Queue<Long> {}
class Plain {}

class Wiring extends AbstractModule {
    protected void configure() {
        bind(Log.class).to(FileLog.class).in(Scopes.SINGLETON);
        bind(FileLog.class).to(RollingLog.class);
        bind(Log.class).annotatedWith(Backup.class).to(TapeLog.class);
        bind(Log.class).annotatedWith(Names.named("net")).toInstance(new NetLog());
        bind(Db.class).toProvider(Databases.class);
        bind(new TypeLiteral<Queue<String>>() {}).to(Ring.class);
        bind(new TypeLiteral<Queue<Long>>() {}).to(Heap.class);
        Multibinder<Plugin> plugins = Multibinder.newSetBinder(binder(), Plugin.class);
        plugins.addBinding().to(Spell.class);
        plugins.addBinding().to(Count.class);
    }

    @Provides @Named("quiet") Log quiet() { return new QuietLog(); }
}

class ByLink { // gets: RollingLog
    @Inject Log log;
    void run() { log.write(); } // calls: RollingLog#write()
}
class ByAnnotation { @Inject ByAnnotation(@Backup Log log) {} } // gets: TapeLog
class ByName { @Inject ByName(@Named("net") Log one, @Named("quiet") Provider<Log> two) {} } // gets: NetLog; QuietLog
class ByProvider { @Inject Db db; } // gets: H2
class ByDefault { @Inject Cache cache; @Inject Plain plain; } // gets: Lru; Plain
class ByLiteral { @Inject Queue<String> queue; } // gets: Ring
class BySet { @Inject Set<Plugin> plugins; } // gets: Count; Spell

class Editor { void save(EventBus bus) { bus.post(new Plain()); } } // calls: Indexer#saved(app.Plain)
class Indexer { @Subscribe void saved(Plain event) {} @Subscribe void other(Db db) {} }
