#!/usr/bin/env python3
"""Writes the `.stubs` files beside this one: the signatures of the JDK's most common types, as `javap` gives them.

Run it with the home of the newest JDK. A type comes with all its supertypes and all its public and
protected members, because an overload that is left out would send a call to the wrong one.
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

TYPES = {
    "java.lang": """Object String StringBuilder StringBuffer Class Enum Record Runnable Void Boolean Byte Short
        Character Integer Long Float Double Math System Thread ThreadLocal Error AssertionError
        IllegalArgumentException IllegalStateException UnsupportedOperationException NullPointerException
        IndexOutOfBoundsException ClassCastException NumberFormatException InterruptedException
        CloneNotSupportedException ClassNotFoundException Override Deprecated SuppressWarnings
        FunctionalInterface SafeVarargs""",
    "java.io": "IOException UncheckedIOException File InputStream PrintStream PrintWriter BufferedReader StringWriter",
    "java.util": """ArrayList LinkedList Vector Stack ArrayDeque PriorityQueue HashSet LinkedHashSet TreeSet EnumSet
        HashMap LinkedHashMap TreeMap EnumMap WeakHashMap IdentityHashMap Hashtable Properties Map$Entry
        ListIterator Enumeration Comparator Collections Arrays Objects Optional Observer Observable
        EventListener EventObject NoSuchElementException""",
    "java.util.concurrent": "Callable ConcurrentMap CopyOnWriteArrayList CopyOnWriteArraySet BlockingQueue ConcurrentHashMap",
    "java.util.function": """Function BiFunction Consumer BiConsumer Supplier Predicate BiPredicate UnaryOperator
        BinaryOperator IntFunction ToIntFunction ToLongFunction ToDoubleFunction BooleanSupplier""",
    "java.util.stream": "Stream Collector Collectors",
}
HEADER = re.compile(r"^(.*?(?:class|interface)) ([\w.$]+)(.*) \{$")


def without_arguments(text: str) -> str:
    while "<" in text:
        text = re.sub(r"<[^<>]*>", "", text)
    return text


def describe(javap: Path, names: set[str]) -> dict[str, list[str]]:
    """The lines that `javap` prints for each type and each of their supertypes."""
    found: dict[str, list[str]] = {}
    while names:
        output = subprocess.run([javap, "-protected", *sorted(names)], capture_output=True, text=True, check=True)
        names = set()
        for line in output.stdout.splitlines():
            if header := HEADER.match(line):
                lines = found.setdefault(header[2], [line])
                names |= set(re.findall(r"\w+(?:\.\w+)+", without_arguments(header[3])))
            elif line.startswith("  "):
                lines.append(line.strip())
        names -= found.keys()
    return found


def member(line: str, name: str, is_interface: bool) -> str:
    """As Java source: parameters get names, and constructors their simple name and a body."""
    if f" {name}(" in line:
        line = line.replace(f" {name}(", f" {name.rpartition('.')[2]}(").replace(";", " {}")
    line = re.sub(r"\b(synchronized|native) ", "", line)
    line = re.sub(r"^public (abstract )?", "", line) if is_interface else line
    before, _, rest = line.partition("(")
    parameters, _, after = rest.partition(")")
    if not parameters:
        return line
    depth, named, letters = 0, "", iter("abcdefghijklmnopqrstuvwxyz")
    for character in parameters + ",":
        depth += (character == "<") - (character == ">")
        named += f" {next(letters)}," if character == "," and depth == 0 else character
    return f"{before}({named[:-1]}){after}"


def bridges(javap: Path, names: list[str]) -> set[tuple[str, str]]:
    """The members that the compiler added, which only the long listing tells apart."""
    output = subprocess.run([javap, "-protected", "-v", *names], capture_output=True, text=True, check=True).stdout
    found = set()
    for listing in output.split("\nClassfile "):
        name = re.findall(r"this_class: #\d+ +// (\S+)", listing)[0].replace("/", ".")
        found |= {(name, line) for line in re.findall(r"\n  (\S.*)\n.*\n +flags: .*ACC_SYNTHETIC", listing)}
    return found


def source(name: str, types: dict[str, list[str]], added: set[tuple[str, str]]) -> list[str]:
    header, *members = types[name]
    header = header.replace(name, re.split(r"[.$]", name)[-1], 1)
    if header.endswith("extends java.lang.annotation.Annotation {"):
        header = header.replace("interface", "@interface").replace("extends java.lang.annotation.Annotation ", "")
    lines = [member(line, name, "interface " in header) for line in members if (name, line) not in added]
    lines += [line for inner in sorted(types) if inner.startswith(name + "$") for line in source(inner, types, added)]
    return [header, *("  " + line for line in lines), "}"]


def main() -> None:
    javap = Path(sys.argv[1], "bin", "javap")
    types = describe(javap, {f"{package}.{name}" for package, names in TYPES.items() for name in names.split()})
    added = bridges(javap, sorted(types))
    packages: dict[str, list[str]] = defaultdict(list)
    for name in sorted(name for name in types if "$" not in name):
        packages[name.rpartition(".")[0]] += source(name, types, added)
    for package, lines in packages.items():
        text = "\n".join(lines).replace("$", ".")
        for name in types:
            if name.rpartition(".")[0] in (package, "java.lang"):
                text = re.sub(rf"\b{re.escape(name)}\b", name.rpartition(".")[2], text)
        heading = f"// Written by generate.py.\npackage {package};\n"
        Path(__file__).with_name(f"{package}.stubs").write_text(f"{heading}{text}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
