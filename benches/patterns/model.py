"""The weights of the rule files: how they score a candidate, and how they are fitted to labels."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from labels import Candidate

BASE = "base"
WEIGHT = re.compile(r"^\.(odds|evidence|rival) ([+-]?[\d.]+)(?: (\w+(?: = [\w.]+)?))?", re.MULTILINE)
# Before any label, a weight is taken to be near these, with this standard deviation. Its sign is the file's.
PRIOR = {"base": (-3.5, 2.0), "evidence": (1.0, 0.7), "name": (1.0, 0.6), "rival": (3.0, 1.2)}
LEAST_WEIGHT = 0.05
MOST_FOR_A_NAME = 2.0
SWEEPS = 40

Weights = dict[str, dict[str, float]]
# The terms of a candidate's sum and whether it is true, with how much that counts.
Rows = dict[tuple[tuple[str, ...], bool], float]


def read_weights(rules: Path) -> Weights:
    return {
        path.stem: {found[3] or BASE: float(found[2]) for found in WEIGHT.finditer(path.read_text("utf-8"))}
        for path in sorted(rules.rglob("*.dl"))
    }


def write_weights(rules: Path, weights: Weights) -> None:
    for path in rules.rglob("*.dl"):

        def renewed(found: re.Match[str], own: dict[str, float] = weights[path.stem]) -> str:
            return f".{found[1]} {own[found[3] or BASE]:+.2f}" + (f" {found[3]}" if found[3] else "")

        path.write_text(WEIGHT.sub(renewed, path.read_text("utf-8")), "utf-8")


def probability(weights: dict[str, float], terms: Iterable[str]) -> float:
    return 1 / (1 + math.exp(-sum(weights[term] for term in terms)))


def rivals_of(weights: dict[str, float]) -> list[tuple[str, str, str, str]]:
    """Each rivalry's name, the pattern's own role, the other pattern and its role."""
    parts = ((name, re.split(r" = |\.", name)) for name in weights if "=" in name)
    return [(name, own, other.replace("_", "-"), role) for name, (own, other, role) in parts]


def terms_of(candidates: list[Candidate], weights: Weights) -> dict[Candidate, tuple[str, ...]]:
    """The terms of each candidate of one program, with rivalries settled as src/patterns/rivalry.rs does."""
    alone = {it: int(100 * probability(weights[it.pattern], [BASE, *it.evidence])) for it in candidates}
    strongest: dict[tuple[str, str, str], int] = {}
    for it in candidates:
        if alone[it] >= 50:
            for key in ((it.pattern, role, player) for role, players in it.roles.items() for player in players):
                strongest[key] = max(strongest.get(key, 0), alone[it])
    rivals = {pattern: rivals_of(own) for pattern, own in weights.items()}
    named = {(pattern, other) for pattern, own in rivals.items() for _, _, other, _ in own}
    terms = {}
    for it in candidates:
        lost = []
        for name, own, other, role in rivals[it.pattern]:
            best = max((strongest.get((other, role, player), 0) for player in it.roles[own]), default=0)
            if best and ((other, it.pattern) not in named or (best, other) > (alone[it], it.pattern)):
                lost.append(name)
        terms[it] = (BASE, *it.evidence, *lost)
    return terms


def is_name(term: str) -> bool:
    return term.startswith("named_")


def prior(name: str, written: float) -> tuple[float, float]:
    mean, deviation = PRIOR[
        BASE if name == BASE else "rival" if "=" in name else "name" if is_name(name) else "evidence"
    ]
    return (mean if name == BASE else math.copysign(mean, written)), deviation


def bounded(name: str, value: float, weights: dict[str, float], sign: float) -> float:
    """Evidence keeps its sign. The structure with every name, and nothing else, stays weak."""
    names = sum(weight for other, weight in weights.items() if is_name(other) and other != name and weight > 0)
    if name == BASE:
        return min(value, -names - LEAST_WEIGHT)
    if is_name(name) and sign > 0:
        value = min(value, MOST_FOR_A_NAME, -weights[BASE] - names - LEAST_WEIGHT)
    return math.copysign(min(max(value * math.copysign(1, sign), LEAST_WEIGHT), 9.0), sign)


def fit(written: dict[str, float], rows: Rows) -> dict[str, float]:
    """Logistic regression with a normal prior, by Newton steps on one weight at a time."""
    priors = {name: prior(name, weight) for name, weight in written.items()}
    weights = {name: mean for name, (mean, _) in priors.items()}
    sums = [sum(weights[term] for term in terms) for terms, _ in rows]
    having: dict[str, list[tuple[int, bool, float]]] = defaultdict(list)
    for index, ((terms, is_true), count) in enumerate(rows.items()):
        for term in terms:
            having[term].append((index, is_true, count))
    for _ in range(SWEEPS):
        for name, (mean, deviation) in priors.items():
            slope, curve = (mean - weights[name]) / deviation**2, 1 / deviation**2
            for index, is_true, count in having[name]:
                chance = 1 / (1 + math.exp(-sums[index]))
                slope += count * (is_true - chance)
                curve += count * chance * (1 - chance)
            step = bounded(name, weights[name] + max(-1.0, min(1.0, slope / curve)), weights, mean) - weights[name]
            weights[name] += step
            for index, _, _ in having[name]:
                sums[index] += step
    return {name: round(weight, 2) for name, weight in weights.items()}
