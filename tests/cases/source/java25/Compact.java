String greeting = """
    Hello, "world" \
    // not a comment""";

record Point(int x) {}

void main() {
    IO.println(List.of(new Point(greeting.length())).getFirst().x());
}
