"""Checks the built-in properties on real test suites: as they are, and with faults planted in their main code.

    python3 benches/temporal/suites.py ROLECALL FOLDER [SUITE]...

Maven fetches the suites into FOLDER. The findings on unchanged code are printed, to be judged by reading. A planted
fault counts as found if its property has a finding with a frame or an event in the changed file, which the
unchanged code does not have. The tests that loop over gigabytes are left out.
"""

import argparse
import json
import os
import subprocess
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

COMMONS = "org.apache.commons"
TOOLS = [
    "org.junit.platform:junit-platform-console-standalone:1.11.4",
    "org.junit-pioneer:junit-pioneer:1.9.1",
    "org.mockito:mockito-core:4.11.0",
    "org.easymock:easymock:5.4.0",
    "org.hamcrest:hamcrest:2.2",
    "com.google.jimfs:jimfs:1.3.0",
    "commons-codec:commons-codec:1.19.0",
    f"{COMMONS}:commons-text:1.12.0",
]


class Fault(NamedTuple):
    property: str
    source: str
    # The first `old` behind `after` becomes `new`.
    after: str
    old: str
    new: str


class Suite(NamedTuple):
    artifact: str
    packages: str
    classes: str
    left_out: str
    faults: list[Fault]


SUITES = {
    "cli": Suite("commons-cli:commons-cli:1.9.0", ".", "", "", [
        Fault("has_next", "OptionGroup", "String toString()", "while (iter.hasNext())",
              "for (boolean more = true; more; more = iter.hasNext())"),
        Fault("hash_key", "CommandLine", "void addOption(", "options.add(opt);",
              "options.add(opt); java.util.Set<Option> all = new java.util.HashSet<>(); all.add(opt);"
              "String name = opt.getLongOpt(); opt.setLongOpt(name + 1); all.size(); opt.setLongOpt(name);"),
        Fault("collection_iterator", "MissingOptionException", "createMessage(", "buf.append(it.next());",
              "buf.append(it.next()); missingOptions.add(null);"),
        Fault("map_iterator", "Options", "getMatchingOptions(", "return matchingOpts;",
              "for (String name : longOpts.keySet()) { longOpts.remove(name); } return matchingOpts;"),
    ]),
    "collections4": Suite(f"{COMMONS}:commons-collections4:4.4", ".iterators .set .bag .multimap .queue .keyvalue",
        "CollectionUtilsTest IterableUtilsTest ListUtilsTest map.LRUMapTest map.MultiValueMapTest", "", [
        Fault("has_next", "IteratorUtils", "E find(", "while (iterator.hasNext())", "while (true)"),
        Fault("has_next", "CollectionUtils", "E extractSingleton(", "collection.size() != 1", "collection == null"),
        Fault("hash_key", "ListUtils", "List<E> intersection(", "hashSet.remove(e);",
              "hashSet.remove(e); java.util.Map<Object, E> by = new java.util.HashMap<>(); by.put(result, e);"
              "result.add(e); by.get(e); result.remove(result.size() - 1);"),
    ]),
    "io": Suite("commons-io:commons-io:2.20.0", ".input .output .monitor", "LineIteratorTest file.PathUtilsTest",
        "BufferedFileChannel ReadAhead Chunked Circular Null Infinite Counting Proxy ByteArrayOutput Unsynchronized "
        "WriterOutput RandomAccessFileInput Tailer Throttled Queue XmlStreamReader CharSequenceInput ReaderInputStream "
        "ReversedLinesFileReader BOMInput MemoryMapped FileAlterationMonitor", [
        Fault("resource_leak", "output/LockableFileWriter", "void close()", "out.close();", "out.flush();"),
        Fault("resource_leak", "LineIterator", "void close()", "IOUtils.close(bufferedReader);", ""),
        Fault("resource_leak", "output/DeferredFileOutputStream", "void writeTo(", "Files.copy(outputPath, outputStream);",
              "Files.newInputStream(outputPath).transferTo(outputStream);"),
        Fault("close", "output/XmlStreamWriter", "void detectEncoding(", "writer.write(xmlProlog.toString());",
              "writer.close(); writer.write(xmlProlog.toString());"),
    ]),
    "lang3": Suite(f"{COMMONS}:commons-lang3:3.17.0", ".concurrent .builder .mutable .tuple .event .text",
        "ClassUtilsTest reflect.TypeUtilsTest", "Concurrency ReflectionToStringBuilderMutate", [
        Fault("executor_leak", "concurrent/BackgroundInitializer", "T call()", "execFinally.shutdown();", ""),
        Fault("executor_leak", "concurrent/TimedSemaphore", "void shutdown()", "getExecutorService().shutdownNow();", ""),
        Fault("hash_key", "ClassUtils", "> getAllSuperclasses(", "return classes;",
              "MutableObject<Object> key = new MutableObject<>(); Set<Object> keys = new HashSet<>(); keys.add(key);"
              "key.setValue(cls); keys.contains(key); return classes;"),
    ]),
    "pool2": Suite(f"{COMMONS}:commons-pool2:2.12.0", "",
        "impl.TestLinkedBlockingDeque impl.TestEvictionTimer impl.TestAbandonedObjectPool impl.TestDefaultPooledObjectInfo",
        "", [
        Fault("lock_leak", "impl/LinkedBlockingDeque", "E peekLast()", "lock.unlock();", ""),
        Fault("lock_leak", "impl/LinkedBlockingDeque", "int remainingCapacity()", "try {",
              "if (count >= 0) { return capacity - count; } try {"),
        Fault("executor_leak", "impl/EvictionTimer", "void cancel(", "executor.shutdown();",
              "executor = null; if (executor == null) { return; }"),
    ]),
}  # fmt: skip


def fetch(folder: Path) -> None:
    kinds = ["", "tests", "sources"]
    wanted = [(tool, "") for tool in TOOLS] + [(suite.artifact, kind) for suite in SUITES.values() for kind in kinds]
    entry = (
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version><classifier>{}</classifier>"
    )
    entries = "".join(entry.format(*name.split(":"), kind) + "</dependency>" for name, kind in wanted)
    heading = "<modelVersion>4.0.0</modelVersion><groupId>b</groupId><artifactId>b</artifactId><version>1</version>"
    (folder / "pom.xml").write_text(f"<project>{heading}<dependencies>{entries}</dependencies></project>")
    subprocess.run(["mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib"], cwd=folder, check=True)


def jar(lib: Path, suite: Suite, ending: str) -> Path:
    return lib / ("-".join(suite.artifact.split(":")[1:]) + ending + ".jar")


def plant(name: str, suite: Suite, lib: Path, work: Path, class_path: str) -> None:
    texts: dict[Path, str] = {}
    for fault in suite.faults:
        source = f"{COMMONS}.{name}".replace(".", "/") + f"/{fault.source}.java"
        text = texts.get(work / source) or zipfile.ZipFile(jar(lib, suite, "-sources")).read(source).decode("latin-1")
        at = text.index(fault.old, text.index(fault.after))
        texts[work / source] = text[:at] + fault.new + text[at + len(fault.old) :]
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "latin-1")
    javac = ["javac", "-nowarn", "-encoding", "ISO-8859-1", "-d", "planted", "-cp", class_path]
    subprocess.run([*javac, *map(str, texts)], cwd=work, check=True, stderr=subprocess.DEVNULL)


def check(rolecall: str, name: str, suite: Suite, work: Path, class_path: str, trace: str) -> dict[str, Any]:
    package = f"{COMMONS}.{name}"
    chosen = [f"-p={package}{below.rstrip('.')}" for below in suite.packages.split()]
    chosen += [f"-c={package}.{test}" for test in suite.classes.split()]
    chosen += [f"-N=.*{word}.*" for word in suite.left_out.split()]
    opened = [f"--add-opens=java.base/java.{part}=ALL-UNNAMED" for part in ["io", "lang", "util"]]
    java = ["java", "-XX:TieredStopAtLevel=1", *opened, "-cp", class_path, "org.junit.platform.console.ConsoleLauncher"]
    record = [rolecall, "trace", "record", "--out", trace, "--include", package, "--", *java, "execute", *chosen]
    if not (work / trace).exists():
        subprocess.run(record, cwd=work, capture_output=True, check=False)
    command = [rolecall, "trace", "check", "all", trace, "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=work, capture_output=True, check=False).stdout)
    return {entry["name"]: entry for entry in report["properties"]}


def places(finding: dict[str, Any]) -> set[str]:
    return {f"{at['file']}:{at['line']}" for at in finding["frames"] + finding["events"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rolecall", type=os.path.abspath)
    parser.add_argument("folder", type=Path)
    parser.add_argument("suites", nargs="*", default=list(SUITES))
    options = parser.parse_args()
    lib = options.folder.resolve() / "lib"
    if not lib.exists():
        lib.parent.mkdir(parents=True, exist_ok=True)
        fetch(lib.parent)
    jars = [str(it) for it in lib.iterdir() if not it.stem.endswith(("-tests", "-sources"))]
    jars.sort(key=lambda path: "standalone" not in path)
    for name in options.suites:
        suite, work = SUITES[name], lib.parent / name
        tests = zipfile.ZipFile(jar(lib, suite, "-tests"))
        tests.extractall(work / "src/test/resources", [it for it in tests.namelist() if not it.endswith(".class")])
        class_path = os.pathsep.join([*jars, str(tests.filename)])
        clean = check(options.rolecall, name, suite, work, class_path, "clean.rct")
        for title, entry in clean.items():
            instances = entry["holds"] + entry["violated"] + entry["pending"]
            print(f"{name}: {title}: {len(entry['findings'])} findings in {instances} instances")
            for finding in entry["findings"]:
                print(f"    {finding['verdict']}: {finding['message']}", *finding["frames"][:1], *finding["tests"][:1])
        plant(name, suite, lib, work, class_path)
        faulty = check(options.rolecall, name, suite, work, f"planted{os.pathsep}{class_path}", "planted.rct")
        for fault in suite.faults:
            known = [places(finding) for finding in clean[fault.property]["findings"]]
            new = [it for it in faulty[fault.property]["findings"] if places(it) not in known]
            simple = fault.source.rpartition("/")[2]
            count = sum(
                any(f"/{simple}.java" in at for at in places(it)) or f".{simple}#close" in str(it) for it in new
            )
            print(
                f"{name}: planted {fault.property} in {simple}, {fault.after}: {f'{count} findings' if count else 'MISSED'}"
            )


if __name__ == "__main__":
    main()
