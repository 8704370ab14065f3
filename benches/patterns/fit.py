#!/usr/bin/env python3
"""Fit the weights and rivalries of the built-in patterns to labels, and check them on repositories that are left out.

The binary supplies each candidate's evidence, so it must be built from the same rules. Of the weights in the rule
files, only the signs are read. labels.py describes the label files.
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labels import PMART, Candidate, Label, Place, candidate, instances_at, read_labels, run_patterns
from model import Rows, Weights, fit, is_name, prior, probability, read_weights, terms_of, write_weights

PROJECT = Path(__file__).resolve().parents[2]
RULES = PROJECT / "rules/patterns"
CASES = PROJECT / "tests/cases"
EVERY_CANDIDATE = ["--all", "--structure-only"]
ROUNDS = 7
# How much a row counts. An example often holds a second pattern that its author did not name.
OTHER_PATTERN = 0.5
# P-MARt was labelled by people, and only with what is true, so each label stands against many verdicts of a model.
BY_PEOPLE = 3.0
# The share of an arguable label that counts as true.
ARGUABLE = 0.1
# An example is one whatever its names are, so it also counts without them.
RENAMED = 0.3
OWN_EXAMPLE = 3.0
CLEAR = 0.47
MOST_STRESS = 16

Chances = dict[Candidate, float]


@dataclass
class Program:
    candidates: list[Candidate]
    labels: list[Label]
    renamed: float = 0.0


def fixture(rolecall: str, path: Path, name: str) -> Program:
    """A fixture says which of its pattern's candidates are true: those with a marked player, unless it is `weak:`."""
    place, lines = Place("", "", name), path.read_text("utf-8").splitlines()
    program = Program([], [], RENAMED)
    for instance in run_patterns(rolecall, path, EVERY_CANDIDATE):
        program.candidates.append(candidate(place, instance))
        pattern = instance["pattern"]
        own = [(role, player) for role in instance["roles"] for player in role["players"] if player["line"]]
        anchors = [(role, player) for role, player in own if role["anchor"]]
        prefix = " " if pattern == path.stem else f" {pattern}."
        marks = [re.search(rf"// \$.*{prefix}{role['role']}\b", lines[it["line"] - 1]) for role, it in anchors or own]
        is_true = all(marks) if anchors else any(marks)
        if is_true or pattern == path.stem or any(f"no:{pattern}" in line for line in lines):
            program.labels.append(
                Label(place, pattern, "", "plays" if is_true else "does-not-play", instance["instance"])
            )
    return program


def header_examples(rolecall: str, rules: Path) -> Iterator[Program]:
    """The match and the near miss that a pattern's file opens with."""
    header = "".join(line[4:] or "\n" for line in rules.read_text("utf-8").splitlines(True) if line.startswith("//!"))
    with tempfile.TemporaryDirectory() as folder:
        for number, java in enumerate(re.findall(r"```java\n(.*?)```", header, re.DOTALL)):
            path = Path(folder, f"{rules.stem}.java")
            path.write_text(java, "utf-8")
            yield fixture(rolecall, path, f"{rules.name}/{number}")


def example(rolecall: str, path: Path) -> Program:
    """One of the programs that the tests put through refactorings."""
    place = Place("", "", f"rewrites/{path.name}")
    candidates = [candidate(place, it) for it in run_patterns(rolecall, path, EVERY_CANDIDATE)]
    return Program(candidates, [Label(place, path.stem, "", "plays")], OWN_EXAMPLE)


def own_programs(rolecall: str) -> dict[Place, Program]:
    programs = [fixture(rolecall, path, path.name) for path in sorted(CASES.glob("patterns/*.java"))]
    programs += [program for path in sorted(RULES.rglob("*.dl")) for program in header_examples(rolecall, path)]
    programs += [example(rolecall, path) for path in sorted(CASES.glob("rewrites/*.java"))]
    return {program.labels[0].place: program for program in programs if program.labels}


def meant_by(label: Label, program: Program) -> list[Candidate]:
    own = [it for it in program.candidates if it.pattern == label.pattern]
    if label.instance:
        return [it for it in own if it.instance == label.instance]
    return [it for it in own if not label.name or it.is_played_by(label.name)]


def judged(program: Program, chances: Chances) -> Iterator[tuple[Candidate, bool, float]]:
    """Candidates with their truth, and how much it counts. A true label speaks of the likeliest one that fits it."""
    by_instance = {label.instance for label in program.labels}
    for label in program.labels:
        meant = meant_by(label, program)
        if not label.instance:
            meant = [it for it in meant if label.name in it.anchors] or meant
        for it in [max(meant, key=lambda it: chances[it])] if meant and label.verdict == "plays" else meant:
            if label.verdict == "arguable":
                yield from [(it, True, ARGUABLE), (it, False, 1 - ARGUABLE)]
            elif label.place.repository == PMART[0] and label.name:
                yield it, True, BY_PEOPLE
            elif label.instance or it.instance not in by_instance:
                yield it, label.verdict == "plays", 1.0
        if not label.name and not label.instance:
            others = (it for it in program.candidates if it.pattern != label.pattern and it.instance not in by_instance)
            yield from ((it, False, OTHER_PATTERN) for it in others)


def chances_in(program: Program, weights: Weights) -> Chances:
    return {it: probability(weights[it.pattern], terms) for it, terms in terms_of(program.candidates, weights).items()}


def train(programs: list[Program], written: Weights) -> Weights:
    """Who wins a rivalry depends on the weights, so fitting is repeated.

    The project's own examples are clear cases. One that is not clearly on its side counts double in the next round.
    """
    stress: dict[Candidate, float] = {}
    weights = {
        pattern: {name: prior(name, value)[0] for name, value in own.items()} for pattern, own in written.items()
    }
    for turn in range(ROUNDS):
        rows: dict[str, Rows] = defaultdict(lambda: defaultdict(float))
        for program in programs:
            terms = terms_of(program.candidates, weights)
            chances = {it: probability(weights[it.pattern], own) for it, own in terms.items()}
            for it, is_true, count in judged(program, chances):
                if turn and not it.place.repository and count == 1 and abs(chances[it] - is_true) > CLEAR:
                    stress[it] = min(2 * stress.get(it, 1), MOST_STRESS)
                rows[it.pattern][terms[it], is_true] += count * stress.get(it, 1)
                if is_true and program.renamed:
                    rows[it.pattern][tuple(term for term in terms[it] if not is_name(term)), True] += program.renamed
        weights = {pattern: fit(own, rows[pattern]) for pattern, own in written.items()}
    return weights


def cross_validate(programs: dict[Place, Program], written: Weights) -> Chances:
    """Each candidate's chance by weights that were fitted without its repository."""
    chances: Chances = {}
    for repository in sorted({place.repository for place in programs} - {""}):
        weights = train([it for place, it in programs.items() if place.repository != repository], written)
        for place, program in programs.items():
            if place.repository == repository:
                chances |= chances_in(program, weights)
    return chances


def report(programs: dict[Place, Program], chances: Chances) -> None:
    examples: dict[str, Counter[str]] = defaultdict(Counter)
    classes: Counter[tuple[str, bool]] = Counter()
    bands: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for label, program in ((label, it) for place, it in programs.items() if place.repository for label in it.labels):
        best = max((chances[it] for it in meant_by(label, program)), default=-1.0)
        if label.instance:
            bands[int(best * 10)].append((best, label.verdict))
        elif label.name:
            classes[label.verdict, best >= 0.5] += 1
        else:
            others = {it.pattern for it in program.candidates if chances[it] >= 0.5} - {label.pattern}
            for name in (label.pattern, "all"):
                examples[name].update(total=1, found=best >= 0.5, others=len(others))
    print("examples                 found  other patterns for each")
    for name, n in sorted(examples.items()):
        print(f"{name:24} {n['found']:3}/{n['total']:<3} {n['found'] / n['total']:.2f}  {n['others'] / n['total']:.2f}")
    for verdict in ("plays", "does-not-play"):
        print(
            f"classes labelled {verdict}: {classes[verdict, True]} of {classes[verdict, True] + classes[verdict, False]} shown"
        )
    print("confidence  judged  mean  share true, of those not arguable  arguable")
    for band, rows in sorted(item for item in bands.items() if item[0] >= 0):
        verdicts = Counter(verdict for _, verdict in rows)
        share = verdicts["plays"] / max(len(rows) - verdicts["arguable"], 1)
        mean = sum(chance for chance, _ in rows) / len(rows)
        print(
            f"{band / 10:.1f} to {band / 10 + 0.1:.1f}  {len(rows):6}  {mean:.2f}  {share:.2f} {verdicts['arguable']:36}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="+")
    parser.add_argument("--rolecall", default="rolecall", help="the binary")
    parser.add_argument(
        "--clones", required=True, help="where the git repositories are, such as 'corpora/{owner}/{name}'"
    )
    parser.add_argument("--write", action="store_true", help="fit to all labels and renew the rule files; do not check")
    args = parser.parse_args()

    programs = own_programs(args.rolecall)
    for label in (label for path in args.labels for label in read_labels(path)):
        if label.place not in programs:
            instances = instances_at(args.rolecall, label.place, args.clones, EVERY_CANDIDATE)
            programs[label.place] = Program(
                [candidate(label.place, it) for it in instances], [], 0 if label.name else RENAMED
            )
        programs[label.place].labels.append(label)
    if args.write:
        write_weights(RULES, train(list(programs.values()), read_weights(RULES)))
    else:
        report(programs, cross_validate(programs, read_weights(RULES)))


if __name__ == "__main__":
    main()
