"""Compares the dependencies that rolecall finds in source and in class files with those of jdeps and ArchUnit.

A dependency is a pair of classes. Classes that the sources or the jar lack are left out. What rolecall lacks is
explained by `javap` or by the text of the source, and what a peer lacks by the kind of use. The exit status is 1 if
some difference has no cause. Needs Maven and a JDK.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from places import WRITTEN, places_by_class

HERE = Path(__file__).resolve().parent
LIBRARIES = ["guava", "hibernate-validator", "jakarta.persistence-api", "junit-jupiter-params", "spring-context"]

Pair = tuple[str, str]
# The kinds of use that make each dependency.
Uses = dict[Pair, set[str]]

RELOCATED = "a library that the build relocates"
DECLARER = "the class that declares an inherited member"
# Why a class file may have no trace of a use in the source.
DROPPED = {
    "annotation": "an annotation that the compiler drops",
    "class-literal": "a value of an annotation that the compiler drops",
    "constant": "a constant that the compiler copies",
    "read": "a constant that the compiler copies, or a case of an enum",
    "local": "the type of a variable that the compiler does not list",
    "type-argument": "a type argument in code, which is erased",
    "cast": "a cast that needs no instruction",
    "call": "a call that the compiler makes on a more general class, or that looks like its own code",
    "qualifier": "a qualifier that the compiler replaces",
    "array": "an array that looks like variable arguments",
    "catch": "a handler that the compiler drops, or that looks like its own",
}
# Why a class file may use a class that its source does not name.
ADDED = {
    "cast": "a cast that the compiler adds",
    "local": "the inferred type of a variable or of a lambda's parameter",
    "type-argument": "a type argument of an inferred type",
    "call": "a call that the compiler adds or makes on another class, or one through an absent library",
    "read": "a field that the compiler reads, or one through an absent library",
    "qualifier": "the type through which the compiler names a member",
    "constant": "a class with constants that the compiler lists",
    "array": "the array of variable arguments",
    "parameter": "a parameter of an anonymous class's constructor",
    "throws": "an exception of an anonymous class's constructor",
    "permits": "a permitted subclass that the compiler infers",
    "annotation": "the container of a repeated annotation of an absent library",
}
NOT_IN_JDEPS = {
    "annotation": "jdeps skips invisible, nested and type annotations",
    "class-literal": "jdeps skips the values of annotations",
    "constant": "jdeps skips the values of annotations",
    "local": "jdeps skips the tables of local variables",
    "type-argument": "jdeps skips the tables of local variables, and the bounds of a class's type parameters",
    "call": DECLARER,
    "read": DECLARER,
    "write": DECLARER,
}
NOT_IN_ARCHUNIT = {
    "annotation": "ArchUnit skips type annotations",
    "constant": "ArchUnit skips copied constants, and enums in annotations",
    "class-literal": "ArchUnit skips some defaults of annotations",
    "local": "ArchUnit skips local variables",
    "type-argument": "ArchUnit skips local variables",
    "cast": "ArchUnit skips casts",
    "array": "ArchUnit skips new arrays",
    "catch": "ArchUnit skips caught exceptions",
    "permits": "ArchUnit skips permitted subclasses",
    "call": DECLARER,
    "read": DECLARER,
    "write": DECLARER,
}


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr or done.stdout}")
    return done.stdout


@dataclass
class Found:
    """What rolecall finds in one jar."""

    uses: Uses
    files: dict[str, str]

    @staticmethod
    def of(rolecall: str, jar: Path, class_path: str) -> "Found":
        with tempfile.TemporaryDirectory() as facts:
            run(rolecall, "export", jar, "--classpath", class_path, "--no-cache", "--out", facts)
            goal = "checks.dependencies.dependency(origin, _, target, usage, file, _)"
            rows = json.loads(run(rolecall, "query", goal, facts, "--format", "json"))
            classes = json.loads(run(rolecall, "query", "Class(c), Location(c, file, _)", facts, "--format", "json"))
        uses: Uses = defaultdict(set)
        for row in rows:
            uses[row["origin"], row["target"]].add(row["usage"])
        return Found(dict(uses), {row["c"]: row["file"] for row in classes} | {it["origin"]: it["file"] for it in rows})


def words_by_file(sources: Path) -> dict[str, set[str]]:
    """The words of each file's code, without its imports."""
    noise = re.compile(
        r'"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\])\'|//[^\n]*|/\*.*?\*/|^import [^;]*;', re.DOTALL | re.MULTILINE
    )
    with zipfile.ZipFile(sources) as archive:
        texts = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    return {name: set(re.findall(r"\w+", noise.sub(" ", text))) for name, text in texts.items()}


def by_usage(usages: set[str], causes: dict[str, str]) -> set[str] | None:
    """`missing` comes with any use of an absent class, and alone stands for a call or a read."""
    usages = usages - {"missing"} or {"read"}
    return {causes[usage] for usage in usages} if usages <= causes.keys() else None


def report(title: str, pairs: set[Pair], causes_of: Callable[[Pair], set[str] | None], uses: Uses) -> int:
    """A difference with several causes counts for the first. Returns how many have none."""
    groups: dict[str, list[Pair]] = defaultdict(list)
    for pair in sorted(pairs):
        groups[min(causes_of(pair) or {""})].append(pair)
    print(f"  {title}: {len(pairs)}")
    unexplained = groups.pop("", [])
    for cause, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        print(f"    {len(group)}: {cause}, such as {' -> '.join(group[0])}")
    for pair in unexplained:
        print(f"    NO CAUSE: {' -> '.join(pair)} {sorted(uses.get(pair, []))}")
    return len(unexplained)


def compare(name: str, rolecall: str, work: Path) -> int:
    sources = next(work.glob(f"{name}-[0-9]*-sources.jar"))
    jar = sources.with_name(sources.name.replace("-sources", ""))
    others = [str(path) for path in sorted(work.glob("*.jar")) if path != jar and "-sources" not in path.name]
    class_path = os.pathsep.join(others)
    source, compiled = (Found.of(rolecall, path, class_path) for path in (sources, jar))
    with zipfile.ZipFile(jar) as archive:
        entries = [entry for entry in archive.namelist() if entry.endswith(".class") and "module-info" not in entry]
        archive.extractall(work / name, entries)
    places = places_by_class(run("javap", "-v", "-p", *(work / name / entry for entry in entries)))
    shared = source.files.keys() & compiled.files.keys() & places.keys()

    def kept(pairs: list[Pair]) -> set[Pair]:
        return {(origin, target) for origin, target in pairs if origin in shared and origin != target}

    of_source, of_classes = kept(list(source.uses)), kept(list(compiled.uses))
    jdeps = kept(re.findall(r"(?m)^ +(\S+) +-> (\S+)", run("jdeps", "-verbose:class", "-filter:none", work / name)))
    archunit = kept(
        re.findall(r"(\S+) (\S+)", run("java", "-cp", f"{work}{os.pathsep}{class_path}", "Dependencies", jar))
    )
    words = words_by_file(sources)
    of_files = {(source.files[origin], target) for origin, target in source.uses}
    of_files |= {(file, declared) for declared, file in source.files.items()}

    def not_written(pair: Pair) -> set[str] | None:
        found = places[pair[0]].get(pair[1], {"the constant pool alone"})
        return None if WRITTEN in found else {f"named by {place}" for place in found}

    # The build of a jar may put a prefix before the packages of a library that it bundles.
    relocated = {
        pair
        for origin, target in of_classes - of_source
        for dot in re.finditer(r"[.](?=.*[.])", target)
        if (origin, target[dot.end() :]) in of_source
        for pair in [(origin, target), (origin, target[dot.end() :])]
    }

    def dropped(pair: Pair) -> set[str] | None:
        if pair in relocated:
            return {RELOCATED}
        return not_written(pair) and by_usage(source.uses[pair], DROPPED)

    def added(pair: Pair) -> set[str] | None:
        if pair in relocated:
            return {RELOCATED}
        file = source.files[pair[0]]
        is_missed = re.split(r"[.$]", pair[1])[-1] in words[file] and (file, pair[1]) not in of_files
        return None if is_missed else by_usage(compiled.uses[pair], ADDED)

    print(f"{jar.name}: {len(shared)} classes")
    print(f"  source {len(of_source)}, class files {len(of_classes)}, jdeps {len(jdeps)}, ArchUnit {len(archunit)}")
    unexplained = report("in source, not in class files", of_source - of_classes, dropped, source.uses)
    unexplained += report("in class files, not in source", of_classes - of_source, added, compiled.uses)
    for peer, theirs, skipped in [("jdeps", jdeps, NOT_IN_JDEPS), ("ArchUnit", archunit, NOT_IN_ARCHUNIT)]:
        unexplained += report(f"by {peer}, not in class files", theirs - of_classes, not_written, {})
        causes = {pair: by_usage(compiled.uses[pair], skipped) for pair in of_classes - theirs}
        unexplained += report(f"in class files, not by {peer}", set(causes), causes.get, compiled.uses)
    return unexplained


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="the binary")
    parser.add_argument("--only", choices=LIBRARIES, action="append", help="just this library")
    parser.add_argument("--work", type=Path, help="a folder that keeps the jars between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work or Path(scratch)).resolve()
        if not (work / "Dependencies.class").exists():
            run("mvn", "-q", "-f", HERE / "pom.xml", "dependency:copy-dependencies", f"-DoutputDirectory={work}")
            run("javac", "-proc:none", "-cp", next(work.glob("archunit-*")), "-d", work, HERE / "Dependencies.java")
        unexplained = sum(compare(name, options.rolecall, work) for name in options.only or LIBRARIES)
    print(f"{unexplained} differences have no cause")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
