"""Where in a class file each class is named, by the listing of `javap`, which owes nothing to rolecall."""

import re
from collections import defaultdict

# A place where the source must have named the class. rolecall has no excuse for missing one.
WRITTEN = "written"
TABLES = {
    "InnerClasses": "a table of nested classes",
    "NestHost": "a table of nested classes",
    "NestMembers": "a table of nested classes",
    "EnclosingMethod": "a table of nested classes",
    "BootstrapMethods": "the linkage of a lambda, a concatenation or a record",
    "StackMapTable": "a frame for the verifier",
}
# What javac calls for boxing, `+`, `for`, `assert`, `switch`, `try` and null checks, and in every enum.
GENERATED = re.compile(
    r"java/lang/(Boolean|Byte|Character|Short|Integer|Long|Float|Double)\.(valueOf|\w+Value|TYPE):"
    r'|java/lang/StringBuilder(\.("<init>"|append|toString):|$)|java/lang/String\.(valueOf|hashCode|equals):'
    r"|\.(iterator|hasNext|next|ordinal|addSuppressed|desiredAssertionStatus|requireNonNull|getClass):"
    r"|java/lang/(AssertionError|IncompatibleClassChangeError|MatchException|Throwable)\b|\$(SwitchMap|assertions)"
)
NAME = r"[\w$-]+(?:/[\w$-]+)+"
OUTER = re.compile(rf"L({NAME})<(?:T\w+;)+>[.]")
INSTRUCTION = re.compile(r"\s+\d+: (\w+) .*// (\w+) (.*)")


def places_in(listing: str) -> dict[str, set[str]]:
    """For one class. A class that only the constant pool names has no place."""
    places: dict[str, set[str]] = defaultdict(set)

    def note(text: str, place: str) -> None:
        for name in OUTER.findall(text):
            places[name.replace("/", ".")].add("the signature of an inner class of it")
        text = OUTER.sub("", text)
        for name in re.findall(rf"L({NAME})[;<]", text) + re.findall(rf'(?:^|[ "])({NAME})(?![\w$/;<-])', text):
            is_implied = name == "java/lang/Object" and place == WRITTEN and f"{name};" in text
            places[name.replace("/", ".")].add("an implied bound or an erasure" if is_implied else place)

    head, _, rest = listing.partition("\nConstant pool:\n")
    members, _, tail = rest.partition("\n{")[2].partition("\n}\n")
    for superclass in re.findall(r"super_class: .*// (\S+)", head):
        note(superclass, "the implied superclass" if superclass == "java/lang/Object" else WRITTEN)
    for interfaces in re.findall(r"(?m)^\w.* implements (.*)", head):
        note(" ".join(re.findall(r"[\w$.]+", interfaces)).replace(".", "/"), WRITTEN)
    for member in members.strip("\n").split("\n\n"):
        is_added = "ACC_SYNTHETIC" in member and " lambda$" not in member.partition("\n")[0]
        is_added |= "ACC_ENUM" in head and re.match(r".* (values\(\)|valueOf\(java.lang.String\))", member) is not None
        has_hidden = may_hide_parameters(member, head)
        for line, section in with_sections(member):
            if is_added:
                note(line, "a member that the compiler added")
            elif instruction := INSTRUCTION.match(line):
                owner, _, descriptor = instruction[3].partition(":")
                if instruction[1] == "anewarray" and f"[L{owner};)" in member:
                    note(owner, "an array of variable arguments")
                elif instruction[2] != "String":
                    note(owner, "code that the compiler added" if GENERATED.search(instruction[3]) else WRITTEN)
                    note(descriptor, "the descriptor of a member that it uses")
            elif has_hidden and (section == "descriptor" or is_parameter(line, section)):
                note(line, "a hidden parameter, or the result of a lambda")
            elif section == "Exceptions" and " lambda$" in member.partition("\n")[0]:
                note(with_slashes(line, section), "the exceptions that a lambda may throw")
            elif section == "LocalVariableTable" and is_of_multi_catch(line, member):
                note(line, "the common superclass of a multi-catch")
            elif section == "Exception table" and GENERATED.search(line):
                note(line, "code that the compiler added")
            elif "// String" not in line:
                note(with_slashes(line, section), TABLES.get(section, WRITTEN))
    for line, section in with_sections(tail):
        note(with_slashes(line, section), TABLES.get(section, WRITTEN))
    return places


def may_hide_parameters(member: str, head: str) -> bool:
    """A lambda, or a constructor of a nested class or an enum."""
    name, heading = re.findall(r'this_class: .*// "?([^\s"]+)', head)[0].replace("/", "."), member.partition("\n")[0]
    return " lambda$" in heading or (("$" in name or "ACC_ENUM" in head) and f" {name}(" in heading)


def is_of_multi_catch(line: str, member: str) -> bool:
    """A variable that a handler starts with, of a class that no handler names."""
    name = line.rpartition(" L")[2].rstrip(";")
    return f"stack = [ class {name} ]" in member and " Class " in member and f"Class {name}\n" not in member


def is_parameter(line: str, section: str) -> bool:
    return section.startswith("LocalVariable") and re.match(r"\s+0 ", line) is not None


def with_slashes(line: str, section: str) -> str:
    """javap writes exceptions and the classes of annotations with dots."""
    if section != "Exceptions" and "Annotation" not in section:
        return line
    code = re.sub(r'"(?:\\.|[^"\\])*"', "", line)
    return " ".join([code, *(name.replace(".", "/") for name in re.findall(r"(?<=[ @])[a-z]\w*(?:[.][\w$]+)+", code))])


def with_sections(text: str) -> list[tuple[str, str]]:
    """Each line, with the attribute that it belongs to."""
    lines, section = [], ""
    for line in text.splitlines():
        if heading := re.match(r" {0,6}(descriptor|Exception table|[A-Z]\w+):", line):
            section = heading[1]
        lines.append((line, section))
    return lines


def places_by_class(listings: str) -> dict[str, dict[str, set[str]]]:
    found = {}
    for listing in re.split(r"(?m)^Classfile ", listings)[1:]:
        found[re.findall(r'this_class: .*// "?([^\s"]+)', listing)[0].replace("/", ".")] = places_in(listing)
    return found
