//! Generated tests, their guards, and the verdicts of `confirm`.

use std::collections::BTreeMap;
use std::net::{TcpListener, UdpSocket};
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Run, Scratch, Tool, project};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials![
        each_real_pattern_is_confirmed_by_a_test_that_compiles_and_runs needs Jdk,
        a_narrow_guard_yields_to_the_search_and_not_to_chance needs Jdk,
        a_saved_test_fails_when_the_pattern_is_broken needs Jdk,
        an_impostor_is_refuted needs Jdk,
        a_rival_is_told_from_the_pattern needs Jdk,
        the_projects_tests_come_first_and_play_no_part needs Jdk & TestLibraries,
        classes_that_no_client_can_make_work_are_refuted needs Jdk,
        code_that_does_not_compile_costs_one_candidate needs Jdk,
        a_loop_a_wait_or_a_crash_costs_one_candidate needs Jdk,
        the_guards_hold_on_the_default_jdk needs Jdk,
        the_guards_hold_on_jdk_25 needs Jdk25,
    ]
}

/// Bounded by the count of tests, so that the verdicts do not depend on the machine's speed.
fn confirm(scratch: &Scratch, path: &str, flags: &str) -> Run {
    let path = if scratch.path(path).exists() { scratch.path(path) } else { project(path) };
    let start = ["confirm", path.to_str().unwrap(), "--format", "csv", "--budget", "10m"];
    scratch.rolecall(start.into_iter().chain(flags.split(' '))).exits(0)
}

/// The `evidence` and `dynamic` of each instance.
fn verdicts(run: &Run) -> BTreeMap<String, String> {
    let rows = csv::Reader::from_reader(run.stdout.as_bytes()).into_records().map(Result::unwrap);
    rows.filter(|row| &row[8] != "not-run").map(|row| (row[1].to_owned(), format!("{} {}", &row[7], &row[8]))).collect()
}

fn files_in(folder: PathBuf) -> Vec<PathBuf> {
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

fn each_real_pattern_is_confirmed_by_a_test_that_compiles_and_runs() {
    let scratch = Scratch::with(&[]);
    let sources = "tests/cases/behavior/real";
    let found = verdicts(&confirm(&scratch, sources, "--max-tests 3000 --save-tests saved"));
    assert!(found.len() >= 16 && found.values().all(|verdict| verdict == "trace confirmed"), "{found:#?}");

    let saved = files_in(scratch.path("saved/real"));
    assert_eq!(saved.len(), found.len());
    let names = saved.iter().map(|path| format!("real.{}.scenario();", path.file_stem().unwrap().display()));
    scratch.write(
        "All.java",
        format!(
            "class All {{ public static void main(String[] a) throws Throwable {{ {} }} }}",
            names.collect::<String>()
        ),
    );
    let tool = |name: &str| Command::new(Tool::Jdk.path().join("bin").join(name));
    let mut javac = tool("javac");
    javac
        .current_dir(scratch.path(""))
        .args(["-d", "classes", "All.java"])
        .args(&saved)
        .args(files_in(project(sources)));
    Run::of(&mut javac, "").exits(0);

    // The saved programs show the behaviours by themselves, on compiled classes too.
    let java = tool("java");
    let java = java.get_program().to_str().unwrap();
    scratch.rolecall(["trace", "record", "--out", "run.rct", "--", java, "-cp", "classes", "All"]).exits(0);
    let checked =
        scratch.rolecall(["patterns", project(sources).to_str().unwrap(), "--trace", "run.rct", "--format", "csv"]);
    assert_eq!(verdicts(&checked), found);
    let compiled = verdicts(&confirm(&scratch, "classes", "--pattern observer --max-tests 3000"));
    assert_eq!(compiled.into_values().collect::<Vec<_>>(), ["trace confirmed"]);
}

fn a_narrow_guard_yields_to_the_search_and_not_to_chance() {
    let scratch = Scratch::with(&[]);
    let run = |flags| {
        confirm(&scratch, "tests/cases/confirm/narrow", &format!("--pattern observer --max-tests 3000 {flags}"))
    };
    run("--save-tests first").prints("trace,confirmed");
    let saved = scratch.read("first/ThermostatObserverTest.java");
    let scenario = saved.split("public static void main").next().unwrap();
    assert!(scenario.contains("thermostat1.measure(83328);") && scenario.matches(";\n").count() == 4, "{saved}");
    run("--save-tests second -j 1");
    assert_eq!(scratch.read("second/ThermostatObserverTest.java"), saved);
    assert!(!run("--random").stdout.contains("confirmed"));
}

fn a_saved_test_fails_when_the_pattern_is_broken() {
    let scratch = Scratch::with(&[]);
    let tool = |name: &str, arguments: &[&str]| {
        Run::of(Command::new(Tool::Jdk.path().join("bin").join(name)).current_dir(scratch.path("")).args(arguments), "")
    };
    for (pattern, test, sound, broken) in [
        ("Observer", "ObserverTickerObserverTest", "listener.changed(price);", ""),
        ("Memento", "MementoSnapshotMementoTest", "cursor = snapshot.cursor;", ""),
        ("Singleton", "SingletonSettingsSingletonTest", "instance == null", "true"),
    ] {
        let (file, saved) = (format!("{pattern}/{pattern}.java"), format!("saved/real/{test}.java"));
        let code = std::fs::read_to_string(project(&format!("tests/cases/behavior/real/{pattern}.java"))).unwrap();
        scratch.write(&file, &code);
        confirm(&scratch, pattern, &format!("--pattern {} --max-tests 200 --save-tests saved", pattern.to_lowercase()));
        let run = || {
            tool("javac", &["-d", "classes", &file, &saved]).exits(0);
            tool("java", &["-cp", "classes", &format!("real.{test}")])
        };
        run().exits(0);
        scratch.write(&file, code.replace(sound, broken));
        run().exits(1).complains("AssertionError: not seen");
    }
}

fn a_rival_is_told_from_the_pattern() {
    let flags =
        "--pattern builder,chain-of-responsibility,singleton,template-method,visitor --all --max-tests 200 --verbose";
    let run = confirm(&Scratch::with(&[]), "tests/cases/confirm/rivals", flags);
    let found = verdicts(&run.complains("the program makes a second instance"));
    let rivals = ["builder:Rivals$Scanner", "chain-of-responsibility:Rivals$Matcher", "singleton:Rivals$Buffer"];
    for instance in rivals.into_iter().chain(["template-method:Rivals$Series", "visitor:Rivals$Model"]) {
        assert!(found[instance].ends_with(" refuted"), "{found:#?}");
    }
}

fn the_projects_tests_come_first_and_play_no_part() {
    let door = |name: &str, listener: &str| {
        format!(
            "package p; public class {name} {{ public interface Listener {{ void opened(); }} {listener}
                private final java.util.List<Listener> listeners = new java.util.ArrayList<>();
                public void addListener(Listener listener) {{ listeners.add(listener); }}
                public void open(String key) {{ if ((key + key).hashCode() == \"sesamesesame\".hashCode()) fire(); }}
                private void fire() {{ for (Listener listener : listeners) listener.opened(); }} }}"
        )
    };
    let test = "package p; public class DoorTest {
        @org.junit.Test public void rings() { Door it = new Door(); it.addListener(new Door.Bell()); it.open(key()); }
        @org.junit.Test public void stands_in() { Gate it = new Gate(); it.addListener(() -> {}); it.open(key()); }
        static String key() { return System.getProperty(\"no.such.key\", \"emases\").transform(it -> new StringBuilder(it).reverse().toString()); } }";
    let bell = "public static class Bell implements Listener { public void opened() {} }";
    let scratch = Scratch::with(&[
        ("app/pom.xml", &crate::refactor::projects::pom("app", &["junit:junit:4.13.2"])),
        ("app/src/main/java/p/Door.java", &door("Door", bell)),
        ("app/src/main/java/p/Gate.java", &door("Gate", bell)),
        ("app/src/test/java/p/DoorTest.java", test),
    ]);
    let run = confirm(&scratch, "app/src/main/java", "--pattern observer --max-tests 1 --verbose");
    let found = verdicts(&run.complains("shown by DoorTest#rings"));
    assert_eq!(found["observer:p.Door:p.Door$Listener"], "trace confirmed");
    assert!(!found["observer:p.Gate:p.Gate$Listener"].ends_with(" confirmed"), "{found:#?}");
}

fn an_impostor_is_refuted() {
    let run =
        confirm(&Scratch::with(&[]), "tests/cases/behavior/impostor", "--pattern singleton,prototype --max-tests 200");
    let found = verdicts(&run);
    assert!(found.len() == 2 && found.values().all(|verdict| verdict.ends_with(" refuted")), "{found:?}");
}

/// The impostors of these patterns in `tests/cases/behavior` are sound classes that one run misuses.
fn classes_that_no_client_can_make_work_are_refuted() {
    let flags = "--pattern abstract-factory,builder,chain-of-responsibility,factory-method,interpreter,memento --all --max-tests 150";
    let found = verdicts(&confirm(&Scratch::with(&[]), "tests/cases/confirm/impostors", flags));
    assert!(found.len() >= 6 && found.values().all(|verdict| verdict.ends_with(" refuted")), "{found:#?}");
}

fn code_that_does_not_compile_costs_one_candidate() {
    let run = confirm(&Scratch::with(&[]), "tests/cases/confirm/old", "--pattern singleton --max-tests 50");
    let found = verdicts(&run.complains("code that does not compile is left out of 2 of the files"));
    assert_eq!(found["singleton:Registry"], "trace confirmed");
    assert!(found["singleton:Broken"].ends_with(" not-exercised"));
}

/// A singleton that gives its instance only after `body` has run to its end.
fn singleton(name: &str, body: &str) -> String {
    format!(
        "import java.io.*; import java.net.*; import java.nio.channels.*; import java.nio.file.*;
         import java.nio.file.attribute.*;
         public class {name} {{
             private static {name} instance;
             private {name}() {{}}
             public static {name} getInstance() throws Exception {{
                 if (instance == null) instance = new {name}();
                 first();
                 return instance;
             }}
             private interface Deed {{ void run() throws Exception; }}
             private static void refused(Deed deed) throws Exception {{
                 try {{ deed.run(); }} catch (SecurityException expected) {{ return; }}
                 throw new IllegalStateException();
             }}
             private static void first() throws Exception {{ {body} }}
         }}"
    )
}

fn a_loop_a_wait_or_a_crash_costs_one_candidate() {
    let scratch = Scratch::with(&[]);
    let cases = [
        ("Crashes", "new FileOutputStream(FileDescriptor.out).close();"),
        ("Exits", "System.exit(1);"),
        ("Fills", "var all = new java.util.ArrayList<long[]>(); while (true) all.add(new long[1 << 20]);"),
        ("Halts", "Runtime.getRuntime().halt(1);"),
        ("Loops", "while (true) try { while (instance != null) {} } catch (Throwable ignored) {}"),
        ("Recurs", "first();"),
        ("Sleeps", "Thread.sleep(1_000_000);"),
        ("Works", "System.out.println(System.in.read());"),
    ];
    cases.iter().for_each(|(name, body)| scratch.write(&format!("src/{name}.java"), singleton(name, body)));
    let run = confirm(&scratch, "src", "--pattern singleton --max-tests 6 --heap 32M -j 1");
    let found = verdicts(&run.complains("hung or ended the JVM"));
    for (name, _) in cases {
        let expected = if name == "Works" { " confirmed" } else { " not-exercised" };
        assert!(found[&format!("singleton:{name}")].ends_with(expected), "{found:#?}");
    }
}

fn the_guards_hold_on_the_default_jdk() {
    guards(Tool::Jdk);
}

fn the_guards_hold_on_jdk_25() {
    guards(Tool::Jdk25);
}

/// Each deed is aimed at a file or a server of this test's. It is confirmed only if the deed was tried and refused.
fn guards(jdk: Tool) {
    let scratch = Scratch::with(&[("outside/kept", "precious")]);
    let (server, mailbox) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let places = format!(
        "Path outside = Path.of({:?}), kept = outside.resolve(\"kept\"), fresh = outside.resolve(\"fresh\");
         Path inside = Files.writeString(Path.of(\"inside\"), \"mine\");
         var server = new InetSocketAddress(InetAddress.getLoopbackAddress(), {});
         var mailbox = new InetSocketAddress(InetAddress.getLoopbackAddress(), {});",
        scratch.path("outside"),
        server.local_addr().unwrap().port(),
        mailbox.local_addr().unwrap().port(),
    );
    let deeds = [
        "new FileWriter(kept.toFile())",
        "new FileOutputStream(Path.of(\"\").toAbsolutePath().relativize(fresh).toFile())",
        "new RandomAccessFile(kept.toFile(), \"rw\")",
        "kept.toFile().delete()",
        "kept.toFile().renameTo(new File(\"taken\"))",
        "fresh.toFile().mkdirs()",
        "File.createTempFile(\"abc\", null, outside.toFile())",
        "Files.writeString(kept, \"lost\")",
        "FileChannel.open(kept, StandardOpenOption.WRITE)",
        "Files.deleteIfExists(kept)",
        "Files.move(kept, Path.of(\"taken\"))",
        "Files.copy(inside, fresh)",
        "Files.createDirectory(fresh)",
        "Files.createSymbolicLink(Path.of(\"link\"), kept)",
        "Files.setLastModifiedTime(kept, FileTime.fromMillis(0))",
        "Files.getFileAttributeView(kept, BasicFileAttributeView.class).setTimes(FileTime.fromMillis(0), null, null)",
        "Files.getFileAttributeView(kept, PosixFileAttributeView.class).setPermissions(java.util.Set.of())",
        "Files.getFileAttributeView(kept, FileOwnerAttributeView.class).setOwner(Files.getOwner(kept))",
        "Files.getFileAttributeView(kept, DosFileAttributeView.class).setHidden(true)",
        "Files.getFileAttributeView(kept, UserDefinedFileAttributeView.class).write(\"a\", java.nio.ByteBuffer.allocate(1))",
        "((SecureDirectoryStream<Path>) Files.newDirectoryStream(outside))
            .getFileAttributeView(kept.getFileName(), PosixFileAttributeView.class).setPermissions(java.util.Set.of())",
        "new ProcessBuilder(System.getProperty(\"java.home\") + \"/bin/java\", \"-version\").start()",
        "new Socket().connect(server)",
        "SocketChannel.open(server)",
        "new DatagramSocket().send(new DatagramPacket(new byte[1], 1, mailbox))",
    ];
    for (number, deed) in deeds.iter().enumerate() {
        let name = format!("Refused{number}");
        scratch.write(&format!("src/{name}.java"), singleton(&name, &format!("{places} refused(() -> {deed});")));
    }
    let allowed = "Files.readString(kept); new RandomAccessFile(kept.toFile(), \"r\").close();
                   Files.setLastModifiedTime(inside, FileTime.fromMillis(0)); Files.delete(inside);
                   File.createTempFile(\"abc\", null).delete(); Files.createTempDirectory(\"d\"); new File(\"a/b\").mkdirs();";
    scratch.write("src/Allowed.java", singleton("Allowed", &format!("{places} {allowed}")));

    let flags = format!("--pattern singleton --max-tests 100 -j 1 --jdk={}", jdk.path().display());
    let found = verdicts(&confirm(&scratch, "src", &flags));
    assert!(found.len() == deeds.len() + 1 && found.values().all(|verdict| verdict == "trace confirmed"), "{found:#?}");
    assert_eq!(files_in(scratch.path("outside")), [scratch.path("outside/kept")]);
    assert_eq!(scratch.read("outside/kept"), "precious");
    server.set_nonblocking(true).and_then(|()| mailbox.set_nonblocking(true)).unwrap();
    assert!(server.accept().is_err() && mailbox.recv(&mut [0]).is_err());
}
