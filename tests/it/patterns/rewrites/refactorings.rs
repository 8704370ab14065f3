//! Everyday refactorings. Each keeps the program's behaviour, and is made wherever it can be.

use tree_sitter::Node;

use super::syntax::{Edits, Program, after, children, descendants, enclosing, is_field_of};

/// It gets the program, and the classes that must stay classes.
pub type Refactoring = fn(&Program, &[&str]) -> Edits;

pub const ALL: [(&str, Refactoring); 11] = [
    ("extract_method", extract_method),
    ("extract_call", extract_call),
    ("inline_method", inline_method),
    ("use_getters", use_getters),
    ("own_holder", own_holder),
    ("atomic_holder", atomic_holder),
    ("optional_holder", optional_holder),
    ("extract_class", extract_class),
    ("loop_to_stream", loop_to_stream),
    ("copy_before_iterating", copy_before_iterating),
    ("class_to_lambda", class_to_lambda),
];

fn private_like(program: &Program, method: Node) -> String {
    let modifiers = if program.is(method, "static") { "private static" } else { "private" };
    format!("{modifiers} {}", program.child(method, "type_parameters"))
}

/// Each method's body moves to a private method.
fn extract_method(program: &Program, _: &[&str]) -> Edits {
    let extract = |method: Node| {
        let body = method.child_by_field_name("body").filter(|body| !children(*body).is_empty())?;
        let (result, name) = (program.part(method, "type"), format!("step{}", method.start_byte()));
        let keyword = if result == "void" { "" } else { "return " };
        let (arguments, parameters) = (program.parameter_names(method).join(", "), program.part(method, "parameters"));
        let (modifiers, throws) = (private_like(program, method), program.child(method, "throws"));
        let text = format!("{{ {keyword}{name}({arguments}); }} {modifiers} {result} {name}{parameters} {throws} ");
        Some((body.start_byte()..body.start_byte(), text))
    };
    program.all("method_declaration").into_iter().filter_map(extract).collect()
}

/// A call on a variable or a field moves to a helper, which is given the object.
fn extract_call(program: &Program, _: &[&str]) -> Edits {
    let extract = |call: Node| {
        let method = enclosing(call, &["method_declaration"])
            .filter(|_| call.parent().unwrap().kind() == "expression_statement")?;
        let operands =
            [vec![call.child_by_field_name("object")?], children(call.child_by_field_name("arguments")?)].concat();
        let variables: Vec<_> =
            operands.iter().filter(|it| it.kind() == "identifier").map(|it| program.text(*it)).collect();
        let is_simple =
            |operand: &Node| matches!(operand.kind(), "identifier" | "this") || operand.kind().ends_with("literal");
        if operands[0].kind() != "identifier" || !operands.iter().all(is_simple) {
            return None;
        }
        let typed = variables.iter().map(|name| Some(format!("{} {name}", program.type_of(call, name)?)));
        let (parameters, name) = (typed.collect::<Option<Vec<_>>>()?.join(", "), format!("call{}", call.start_byte()));
        let (modifiers, throws) = (private_like(program, method), program.child(method, "throws"));
        let helper = format!(" {modifiers} void {name}({parameters}) {throws} {{ {}; }}", program.text(call));
        Some([(call.byte_range(), format!("{name}({})", variables.join(", "))), (after(method), helper)])
    };
    program.all("method_invocation").into_iter().filter_map(extract).flatten().collect()
}

/// A private method of one expression takes the place of its calls, where they pass variables of its parameters' names.
fn inline_method(program: &Program, _: &[&str]) -> Edits {
    let inline = |call: Node| {
        let class = enclosing(call, &["class_body"]).filter(|_| call.child_by_field_name("object").is_none())?;
        let is_callee =
            |it: &Node| it.kind() == "method_declaration" && program.part(*it, "name") == program.part(call, "name");
        let callee = children(class).into_iter().find(is_callee).filter(|callee| program.is(*callee, "private"))?;
        let [statement] = children(callee.child_by_field_name("body")?)[..] else { return None };
        let arguments: Vec<_> =
            children(call.child_by_field_name("arguments")?).iter().map(|it| program.text(*it)).collect();
        let is_expression = matches!(statement.kind(), "return_statement" | "expression_statement");
        let expression = program.text(*children(statement).first()?);
        (is_expression && arguments == program.parameter_names(callee))
            .then(|| (call.byte_range(), expression.to_owned()))
    };
    program.all("method_invocation").into_iter().filter_map(inline).collect()
}

/// A private field of a class type that only its own object uses, and only reads or assigns.
struct Field<'t> {
    declaration: Node<'t>,
    name: String,
    kind: String,
    value: Option<Node<'t>>,
    reads: Vec<Node<'t>>,
    assignments: Vec<Node<'t>>,
}

fn fields<'t>(program: &'t Program) -> Vec<Field<'t>> {
    let field = |declaration: Node<'t>| {
        let [_, kind, declarator] = children(declaration)[..] else { return None };
        let (name, kind) = (program.part(declarator, "name"), program.text(kind));
        if !program.is(declaration, "private") || !kind.starts_with(char::is_uppercase) || kind.ends_with(']') {
            return None;
        }
        let (value, mut reads, mut assignments) = (declarator.child_by_field_name("value"), Vec::new(), Vec::new());
        let outermost =
            std::iter::successors(Some(declaration), Node::parent).filter(|it| it.kind() == "class_body").last()?;
        for word in
            descendants(outermost).into_iter().filter(|it| it.kind() == "identifier" && program.text(*it) == name)
        {
            let method = enclosing(word, &["method_declaration", "constructor_declaration"]);
            let place = match is_field_of(word, "field") {
                true => word.parent().filter(|access| program.part(*access, "object") == "this")?,
                false if is_field_of(word, "name") || method.is_some_and(|it| program.declares(it, name)) => continue,
                false => word,
            };
            let parent = place.parent()?;
            match parent.kind() == "assignment_expression" && is_field_of(place, "left") {
                true => {
                    assignments.push(Some(parent).filter(|it| it.parent().unwrap().kind() == "expression_statement")?)
                }
                false => reads.push(place),
            }
        }
        Some(Field { declaration, name: name.into(), kind: kind.into(), value, reads, assignments })
    };
    program.all("field_declaration").into_iter().filter_map(field).collect()
}

impl Field<'_> {
    /// Gives it a new type, and puts these around its first value and each value that it is given.
    fn retype(&self, kind: String, first: [&str; 3], assigned: [&str; 2]) -> Edits {
        let mut edits = vec![(self.declaration.child_by_field_name("type").unwrap().byte_range(), kind)];
        match self.value {
            Some(value) => edits
                .extend([(value.start_byte()..value.start_byte(), first[0].into()), (after(value), first[1].into())]),
            None => edits.push((after(*children(self.declaration).last().unwrap()), first[2].into())),
        }
        for assignment in &self.assignments {
            let [left, right] = ["left", "right"].map(|side| assignment.child_by_field_name(side).unwrap());
            edits.extend([
                (left.end_byte()..right.start_byte(), assigned[0].into()),
                (after(right), assigned[1].into()),
            ]);
        }
        edits
    }

    fn read_through(&self, suffix: &str) -> Edits {
        self.reads.iter().map(|read| (after(*read), suffix.to_owned())).collect()
    }

    fn is_collection(&self) -> bool {
        ["List<", "Set<", "Collection<"].iter().any(|start| self.kind.starts_with(start))
    }
}

fn use_getters(program: &Program, _: &[&str]) -> Edits {
    let encapsulate = |field: Field| {
        let (getter, modifiers) =
            (format!("get{}", field.declaration.start_byte()), private_like(program, field.declaration));
        let declaration = format!(" {modifiers} {} {getter}() {{ return {}; }}", field.kind, field.name);
        let reads = field.reads.iter().map(|read| (read.byte_range(), format!("{getter}()")));
        reads.chain([(after(field.declaration), declaration)]).collect::<Edits>()
    };
    fields(program).into_iter().flat_map(encapsulate).collect()
}

fn wrap_in(program: &Program, holder: &str) -> Edits {
    let wrap = |field: Field| {
        let (kind, new) = (format!("{holder}<{}>", field.kind), format!("new {holder}<{}>(", field.kind));
        // Reads come first, so that `.get()` stands inside the brackets of an assignment.
        [field.read_through(".get()"), field.retype(kind, [&new, ")", &format!(" = {new}null)")], [".set(", ")"])]
            .concat()
    };
    fields(program).into_iter().flat_map(wrap).collect()
}

fn own_holder(program: &Program, _: &[&str]) -> Edits {
    let class = "\nclass Slot9<T> { private T it; Slot9(T it) { this.it = it; } T get() { return it; } void set(T it) { this.it = it; } }";
    let mut edits = wrap_in(program, "Slot9");
    edits.extend((!edits.is_empty()).then(|| (after(program.all("program")[0]), class.to_owned())));
    edits
}

fn atomic_holder(program: &Program, _: &[&str]) -> Edits {
    wrap_in(program, "java.util.concurrent.atomic.AtomicReference")
}

fn optional_holder(program: &Program, _: &[&str]) -> Edits {
    let wrap = |field: Field| {
        let empty = if program.is(field.declaration, "final") { "" } else { " = java.util.Optional.empty()" };
        let (kind, of) = (format!("java.util.Optional<{}>", field.kind), "java.util.Optional.ofNullable(");
        [field.read_through(".orElse(null)"), field.retype(kind, [of, ")", empty], [&format!(" = {of}"), ")"])].concat()
    };
    fields(program).into_iter().flat_map(wrap).collect()
}

/// A collection moves to a class of its own, which adds and removes, and hands the rest out.
fn extract_class(program: &Program, _: &[&str]) -> Edits {
    let extract = |field: Field| {
        let value = field
            .value
            .filter(|it| field.is_collection() && field.assignments.is_empty() && program.text(*it).ends_with("()"))?;
        let (name, kind) = (format!("Store{}", value.start_byte()), &field.kind);
        let element = &kind[kind.find('<')? + 1..kind.len() - 1];
        let class = format!(
            "\nclass {name} {{ private final {kind} all = {}; {kind} all() {{ return all; }} \
             void add({element} one) {{ all.add(one); }} void remove({element} one) {{ all.remove(one); }} }}",
            program.text(value)
        );
        let is_delegated = |read: &&Node| {
            let call = read.parent().unwrap();
            is_field_of(**read, "object") && matches!(program.part(call, "name"), "add" | "remove")
        };
        let mut edits: Edits =
            field.reads.iter().filter(|it| !is_delegated(it)).map(|it| (after(*it), ".all()".into())).collect();
        edits.push((field.declaration.child_by_field_name("type")?.byte_range(), name.clone()));
        edits.extend([(value.byte_range(), format!("new {name}()")), (after(program.all("program")[0]), class)]);
        Some(edits)
    };
    fields(program).into_iter().filter_map(extract).flatten().collect()
}

/// Each `for` over a variable, with the variable and whether it is an array.
fn loops<'t>(program: &'t Program) -> Vec<(Node<'t>, Node<'t>, bool)> {
    let over_variable = |each: Node<'t>| {
        let source = each.child_by_field_name("value")?;
        let kind = program.type_of(each, program.text(source)).filter(|kind| kind.ends_with(['>', ']']))?;
        Some((each, source, kind.ends_with(']')))
    };
    program.all("enhanced_for_statement").into_iter().filter_map(over_variable).collect()
}

fn loop_to_stream(program: &Program, _: &[&str]) -> Edits {
    let convert = |(each, source, is_array): (Node, Node, bool)| {
        let body = each.child_by_field_name("body")?;
        let unfit =
            ["return_statement", "break_statement", "continue_statement", "assignment_expression", "update_expression"];
        let throws = program.child(enclosing(each, &["method_declaration"])?, "throws");
        if descendants(body).iter().any(|node| unfit.contains(&node.kind())) || !throws.is_empty() {
            return None;
        }
        let source = program.text(source);
        let stream = if is_array { format!("java.util.Arrays.stream({source})") } else { format!("{source}.stream()") };
        let head = format!("{stream}.forEach({} -> {{ ", program.part(each, "name"));
        Some([(each.start_byte()..body.start_byte(), head), (after(body), " });".to_owned())])
    };
    loops(program).into_iter().filter_map(convert).flatten().collect()
}

fn copy_before_iterating(program: &Program, _: &[&str]) -> Edits {
    let copy = |(_, source, is_array): (Node, Node, bool)| {
        let text = program.text(source);
        (
            source.byte_range(),
            if is_array { format!("{text}.clone()") } else { format!("new java.util.ArrayList<>({text})") },
        )
    };
    loops(program).into_iter().map(copy).collect()
}

/// A class that is only the one method of an interface becomes a lambda, which a static method gives.
fn class_to_lambda(program: &Program, kept: &[&str]) -> Edits {
    let convert = |class: Node| {
        let name = program.part(class, "name");
        let interface = program.part(class, "interfaces").strip_prefix("implements ")?;
        let [method] = children(class.child_by_field_name("body")?)[..] else { return None };
        let body = method.child_by_field_name("body").filter(|_| method.kind() == "method_declaration")?;
        let declaration =
            program.all("interface_declaration").into_iter().find(|it| program.part(*it, "name") == interface)?;
        let uses: Vec<_> = program.all("type_identifier").into_iter().filter(|it| program.text(*it) == name).collect();
        let is_made = |word: &Node| word.parent().is_some_and(|new| program.text(new) == format!("new {name}()"));
        let is_plain = children(declaration.child_by_field_name("body")?).len() == 1
            && program.child(declaration, "extends_interfaces").is_empty()
            && program.part(class, "superclass").is_empty()
            && descendants(body).iter().all(|node| node.kind() != "this");
        if !is_plain || kept.contains(&name) || !uses.iter().all(is_made) {
            return None;
        }
        let head = format!(
            "class {name} {{ static {interface} make() {{ return ({}) -> ",
            program.parameter_names(method).join(", ")
        );
        let mut edits =
            vec![(class.start_byte()..body.start_byte(), head), (body.end_byte()..class.end_byte(), "; } }".into())];
        edits.extend(uses.iter().map(|word| (word.parent().unwrap().byte_range(), format!("{name}.make()"))));
        Some(edits)
    };
    program.all("class_declaration").into_iter().filter_map(convert).flatten().collect()
}
