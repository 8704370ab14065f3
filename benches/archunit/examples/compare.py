"""Runs all rules of ArchUnit's examples with ArchUnit, and their ports with rolecall, on the same class files.

First on the examples' own code, then on that and Hibernate. Prints what only one tool finds, by cause, and the CPU
times. Needs Maven, a JDK and Unix.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# The tests whose ports are checks of the library. Any other port has the name of its test.
LIBRARY = {
    "classes_should_not_access_standard_streams_defined_by_hand": ["standard-streams"],
    "classes_should_not_access_standard_streams_from_library": ["standard-streams"],
    "classes_should_not_throw_generic_exceptions": ["generic-exceptions"],
    "no_classes_should_access_standard_streams_or_throw_generic_exceptions": ["standard-streams", "generic-exceptions"],
    "classes_should_not_use_field_injection": ["field-injection"],
    "no_accesses_to_upper_package": ["upward-dependencies"],
}
SETTINGS = "extension.examples.enabled=true\narchRule.failOnEmptyShould=false\nfreeze.store=Examples$EmptyStore\n"

Pair = tuple[str, str]


def run(command: list[str], statuses: tuple[int, ...] = (0,)) -> tuple[str, float]:
    """The output and the CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in statuses:
        raise SystemExit(f"{' '.join(command[:2])} failed:\n{done.stdout}{done.stderr}")
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def prepare(examples: Path, work: Path) -> None:
    run(["mvn", "-q", "-f", str(HERE / "pom.xml"), "dependency:copy-dependencies", f"-DoutputDirectory={work / 'lib'}"])
    javac = ["javac", "-proc:none", "-cp", os.pathsep.join([f"{work}/lib/*", f"{work}/main"]), "-d"]
    run([*javac, f"{work}/main", *map(str, (examples / "src/main/java").rglob("*.java"))])
    tests = work / "tests"
    shutil.copytree(examples / "src/test/resources/com", tests / "com", dirs_exist_ok=True)
    for test in (examples / "src/test/java").rglob("*Test.java"):
        # A class in a package cannot name `Examples`, so the tests lose theirs.
        text = test.read_text(encoding="utf-8").replace("package com.tngtech.archunit.exampletest;", "")
        text = text.replace("new ClassFileImporter()", "new Examples.StubImporter()")
        (tests / test.name).write_text(re.sub(r"\.import(Packages\w*|Class\w+)\(", ".importStub(", text), "utf-8")
    run([*javac, str(tests), str(HERE / "Examples.java"), *map(str, tests.glob("*.java"))])
    (tests / "archunit.properties").write_text(SETTINGS, encoding="utf-8")
    (tests / "META-INF/services").mkdir(parents=True, exist_ok=True)
    (tests / "META-INF/services/com.tngtech.archunit.lang.extension.ArchUnitExtension").write_text("Examples", "utf-8")
    diagram = next(examples.rglob("shopping_example.puml"))
    shutil.copy(diagram, tests)
    shutil.copy(diagram, work)


def slice_name(name: str) -> str:
    """The same for `slice1 of cycle` and `cycle.slice1`."""
    return " ".join(sorted(set(re.findall(r"[a-z0-9]+", name.lower())) - {"of"}))


def found_by_archunit(output: str) -> dict[str, dict[Pair, str]]:
    """For each test, its pairs of classes or slices, with one reason for each. A class alone is paired with ""."""
    found: dict[str, dict[Pair, str]] = defaultdict(dict)
    for kind, test, *rest in (line.split("\t") for line in output.splitlines()[1:]):
        pairs = found[test]
        if kind == "edge":
            pairs[slice_name(rest[0]), slice_name(rest[1])] = ""
        elif kind == "pair" and not rest[0].startswith("java."):
            pairs[rest[0], rest[1]] = rest[2]
    return found


def found_by_rolecall(rules: list[dict[str, Any]], has_pairs: bool) -> set[Pair]:
    found: set[Pair] = set()
    for rule in rules:
        edges = [edge for tangle in rule["tangles"] for edge in tangle["edges"]]
        found |= {(slice_name(edge["from"]), slice_name(edge["to"])) for edge in edges}
        for violation in [] if edges else rule["violations"]:
            if violation["status"] == "unchecked":
                raise SystemExit(f"{rule['id']}: {violation['message']}")
            origin, target, *_ = [symbol.split("#")[0] for symbol in violation["symbols"]] + [""]
            found.add((origin, target if has_pairs else ""))
    return found


def cause_of_ours(pair: Pair, usages: dict[Pair, set[str]]) -> str:
    """For a class alone, the kinds of all its uses."""
    own = usages.get(pair) or {
        usage for (origin, _), kinds in usages.items() if (origin, "") == pair for usage in kinds
    }
    return "only rolecall: " + (", ".join(sorted(own)) or "no cause")


def cause_of_theirs(pair: Pair, reason: str) -> str:
    is_made_up = reason.startswith("compiler")
    return "only ArchUnit: " + (
        "in code that the compiler made" if is_made_up else re.sub(r"<(?:[^<>]|<\w+>)*>|\(.*", "", reason)
    )


def compare(report: str, peer: str, dependencies: str, verbose: bool) -> None:
    usages: dict[Pair, set[str]] = defaultdict(set)
    for row in json.loads(dependencies):
        usages[row["origin"], row["target"]].add(row["usage"])
    rules = {rule["id"]: rule for rule in json.loads(report)["rules"]}
    tests, same, shared = found_by_archunit(peer), 0, 0
    differences: dict[str, list[str]] = defaultdict(list)
    for test, theirs in tests.items():
        has_pairs = not theirs or any(target for _, target in theirs)
        ours = found_by_rolecall([rules[check] for check in LIBRARY.get(test, [test])], has_pairs)
        same += ours == theirs.keys()
        shared += len(ours & theirs.keys())
        for pair in sorted(ours ^ theirs.keys()):
            cause = cause_of_ours(pair, usages) if pair in ours else cause_of_theirs(pair, theirs[pair])
            differences[cause].append(f"{test}: {' -> '.join(pair)} {theirs.get(pair, '')}")
    print(f"  {same} of {len(tests)} rules find the very same; {shared} pairs are found by both tools")
    for cause, cases in sorted(differences.items()):
        print(f"  {len(cases):5} {cause}")
        for case in cases if verbose else cases[:1]:
            print(f"          {case}")


def measure(title: str, paths: list[Path], work: Path, options: argparse.Namespace) -> None:
    jars = [str(jar) for jar in sorted((work / "lib").glob("*.jar")) if jar not in paths]
    tests = ",".join(test.stem for test in (work / "tests").glob("*Test.java"))
    peer = ["java", "-cp", os.pathsep.join([f"{work}/tests", f"{work}/main", *jars]), "Examples", tests]
    code = [*map(str, paths), "--classpath", os.pathsep.join(jars), "--no-cache", "--format", "json"]
    ours, theirs = [], []
    for _ in range(options.runs):
        ours.append(run([options.rolecall, "check", *code, "--config", str(work / "rolecall.toml")], (1,)))
        theirs.append(run([*peer, *map(str, paths)])[0])
    goal = "checks.dependencies.dependency(origin, _, target, usage, _, _)"
    print(title)
    compare(ours[0][0], theirs[0], run([options.rolecall, "query", goal, *code])[0], options.verbose)
    own, other = min(cpu for _, cpu in ours), min(float(output.split(maxsplit=2)[1]) for output in theirs)
    print(f"  CPU: rolecall {own:.2f} s, ArchUnit {other:.2f} s (to import and evaluate), ratio {own / other:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rolecall", help="an optimised binary")
    parser.add_argument("examples", type=Path, help="the folder example-plain of TNG/ArchUnit-Examples")
    parser.add_argument("--runs", type=int, default=3, help="runs of each tool, in turns; the fastest counts")
    parser.add_argument("--verbose", action="store_true", help="list every difference")
    options = parser.parse_args()
    ports = (HERE / "examples.dl").read_text(encoding="utf-8").split("\n\n")[1:]
    print(f"{len(ports)} ports are rules, of at most {max(len(port.splitlines()) for port in ports)} lines")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        prepare(options.examples, work)
        for name in ["rolecall.toml", "examples.dl"]:
            shutil.copy(HERE / name, work)
        measure("The examples", [work / "main"], work, options)
        measure("With Hibernate", [work / "main", next(work.glob("lib/hibernate-core-*.jar"))], work, options)


if __name__ == "__main__":
    main()
