//! A test as the Java program that a person would write.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::jvm::Outcome;
use super::test::{Action, Input, Statement, Test};
use crate::classfile::package_of;
use crate::facts::names::{PRIMITIVES, is_jdk, is_primitive};
use crate::order::Ordered;
use crate::symbol::Symbol;

const STUB: &str = r#"
    /** Each method answers with the first of the answers that fits its result, else with null or zero. */
    private static <T> T stub(Class<T> type, Object... answers) {
        Class<?>[] types = {type};
        ClassLoader loader = java.lang.invoke.MethodHandles.lookup().lookupClass().getClassLoader();
        return type.cast(java.lang.reflect.Proxy.newProxyInstance(loader, types, (self, method, arguments) -> {
            Class<?> result = method.getReturnType();
            if (method.getDeclaringClass() == Object.class) {
                return result == String.class ? "stub" : result == int.class ? (Object) 0 : (Object) (self == arguments[0]);
            }
            for (Object answer : answers) {
                if (result.isInstance(answer)) {
                    return answer;
                }
            }
            return result == void.class ? null : java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(result, 1), 0);
        }));
    }
"#;

struct Writer<'t> {
    test: &'t Test,
    /// The class that each simple name stands for.
    classes: FxHashMap<&'static str, &'static str>,
    variables: Vec<String>,
}

impl Test {
    /// A class with a `main` that prints each result and exception, and at the end what the JDK's objects and the
    /// arrays hold. `outcomes` are those of a run: a statement that threw stands in a `try`.
    pub fn to_java(&self, class: &str, purpose: &str, outcomes: &[Outcome]) -> String {
        self.java(class, purpose, "main(String[] args)", Some(outcomes), "")
    }

    /// A class with the statements as a static method, and then further `members`.
    pub fn to_java_method(&self, class: &str, purpose: &str, method: &str, members: &str) -> String {
        self.java(class, purpose, method, None, members)
    }

    fn java(&self, class: &str, purpose: &str, method: &str, outcomes: Option<&[Outcome]>, members: &str) -> String {
        let mut writer = Writer { test: self, classes: FxHashMap::default(), variables: Vec::new() };
        let mut body = String::new();
        for (index, statement) in self.statements.iter().enumerate() {
            writer.statement(&mut body, index, statement, outcomes.and_then(|all| all.get(index)), outcomes.is_some());
        }
        if outcomes.is_some() {
            writer.final_states(&mut body);
        }
        let mut text = String::new();
        if !self.package.as_str().is_empty() {
            text = format!("package {};\n\n", self.package);
        }
        let is_known = |class: &str| [self.package.as_str(), "java.lang"].contains(&package_of(class));
        let imports = writer.classes.into_values().filter(|class| !is_known(class)).distinct();
        text.extend(imports.iter().map(|class| format!("import {class};\n")));
        text.extend((!imports.is_empty()).then_some('\n'));
        let purpose = purpose.replace("*/", "* /").replace('\\', "/");
        let stub = if self.has_stub() { STUB } else { "" };
        let main = format!("public static void {method} throws Throwable");
        format!("{text}/** {purpose} */\npublic class {class} {{\n    {main} {{\n{body}    }}\n{members}{stub}}}\n")
    }
}

impl Writer<'_> {
    fn statement(
        &mut self,
        out: &mut String,
        index: usize,
        statement: &Statement,
        outcome: Option<&Outcome>,
        prints: bool,
    ) {
        let (result, value) = (statement.callable.result, self.expression(statement));
        let is_used = self.is_used(index);
        let is_named = is_used || !matches!(statement.callable.action, Action::New | Action::Call);
        let name = if is_named { self.fresh_name(result) } else { String::new() };
        let declaration = if is_named { format!("{} {name}", self.type_name(result)) } else { String::new() };
        let is_shown = prints && statement.callable.action != Action::New && result.as_str() != "void";
        let mut line = |text: String| _ = writeln!(out, "        {text}");
        let plain = if is_shown { print(&value, result) } else { format!("{value};") };
        let shown = (is_shown && is_named && !is_used).then(|| print(&name, result));
        if let Some(Outcome::Threw(_)) = outcome {
            if is_named {
                line(format!("{declaration} = {};", default_of(result)));
            }
            line("try {".into());
            line(if is_named { format!("    {name} = {value};") } else { format!("    {plain}") });
            shown.into_iter().for_each(|shown| line(format!("    {shown}")));
            line("} catch (Throwable thrown) {".into());
            line("    System.out.println(thrown);".into());
            line("}".into());
        } else {
            line(if is_named { format!("{declaration} = {value};") } else { plain });
            shown.into_iter().for_each(line);
        }
        self.variables.push(name);
    }

    fn is_used(&self, index: usize) -> bool {
        self.test.statements.iter().any(|later| later.variables().any(|used| used == index))
    }

    /// The calls may have changed what they were given. The program's own objects show themselves through their methods.
    fn final_states(&self, out: &mut String) {
        for (index, (statement, name)) in self.test.statements.iter().zip(&self.variables).enumerate() {
            let result = statement.callable.result;
            let shows_contents =
                result.as_str().ends_with("[]") || is_jdk(result.as_str()) && statement.callable.action != Action::Stub;
            if shows_contents && self.is_used(index) {
                _ = writeln!(out, "        {}", print(name, result));
            }
        }
    }

    fn fresh_name(&self, type_name: Symbol) -> String {
        let simple = type_name.as_str().rsplit(['.', '$']).next().unwrap_or_default().replace("[]", "s");
        let capitals = simple.chars().take_while(char::is_ascii_uppercase).count();
        let lowered = if capitals > 1 && capitals < simple.len() { capitals - 1 } else { capitals };
        let stem = format!("{}{}", simple[..lowered].to_lowercase(), &simple[lowered..]);
        // The number keeps it apart from keywords too.
        (1..).map(|number| format!("{stem}{number}")).find(|name| !self.variables.contains(name)).unwrap_or(stem)
    }

    fn type_name(&mut self, name: Symbol) -> String {
        let name = name.as_str();
        let start = name.rfind('.').map_or(0, |dot| dot + 1);
        let top = &name[..name[start..].find(['$', '[']).map_or(name.len(), |end| start + end)];
        let is_free = *self.classes.entry(&top[start..]).or_insert(top) == top;
        if start == 0 {
            self.classes.remove(top);
        }
        name[if is_free { start } else { 0 }..].replace('$', ".")
    }

    fn expression(&mut self, statement: &Statement) -> String {
        let callable = &*statement.callable;
        let (receiver, inputs) = statement.inputs.split_at(callable.receiver.iter().len());
        let needs_casts = callable.is_overloaded || callable.action == Action::Stub;
        let mut arguments =
            inputs.iter().zip(&callable.parameters).map(|(input, &wanted)| self.input(input, wanted, needs_casts));
        let arguments = arguments.join(", ");
        let receiver = receiver.first().zip(callable.receiver).map(|(input, wanted)| match input {
            Input::Variable(_) | Input::Text(_) => self.input(input, wanted, false),
            _ => format!("({})", self.input(input, wanted, true)),
        });
        let name = callable.name;
        match (callable.action, receiver) {
            (Action::New, Some(outer)) => {
                format!("{outer}.new {}({arguments})", callable.class.as_str().rsplit('$').next().unwrap_or_default())
            }
            (Action::Call, Some(receiver)) => format!("{receiver}.{name}({arguments})"),
            (Action::Read, Some(receiver)) => format!("{receiver}.{name}"),
            (action, _) => {
                let class = self.type_name(callable.class);
                match action {
                    Action::New => format!("new {class}({arguments})"),
                    Action::Call => format!("{class}.{name}({arguments})"),
                    Action::Read => format!("{class}.{name}"),
                    Action::Array => format!("new {class} {{{arguments}}}"),
                    Action::Cast => format!("({class}) (Object) {arguments}"),
                    Action::Stub if arguments.is_empty() => format!("stub({class}.class)"),
                    Action::Stub => format!("stub({class}.class, {arguments})"),
                }
            }
        }
    }

    fn input(&mut self, input: &Input, wanted: Symbol, must_be_exact: bool) -> String {
        let primitive = |letter: u8| PRIMITIVES.iter().find(|it| it.0 == letter).map_or("", |it| it.1);
        let (text, own_type) = match *input {
            Input::Null => ("null".into(), ""),
            Input::Variable(index) => {
                (self.variables[index].clone(), self.test.statements[index].callable.result.as_str())
            }
            Input::Integer(letter, number) => (integer(letter, number), primitive(letter)),
            Input::Float(letter, number) => (float(letter, number), primitive(letter)),
            Input::Text(ref text) => {
                (format!("\"{}\"", text.encode_utf16().map(escaped).collect::<String>()), "java.lang.String")
            }
            Input::Class(class) => (format!("(Class) {}.class", self.type_name(class)), "java.lang.Class"),
        };
        if !must_be_exact || own_type == wanted.as_str() || is_primitive(wanted.as_str()) {
            return text;
        }
        let wanted = self.type_name(wanted);
        if text.starts_with('-') { format!("({wanted}) ({text})") } else { format!("({wanted}) {text}") }
    }
}

fn print(value: &str, type_name: Symbol) -> String {
    match type_name.as_str().strip_suffix("[]").map(Symbol::intern) {
        Some(element) if is_primitive(element.as_str()) => {
            format!("System.out.println(java.util.Arrays.toString({value}));")
        }
        Some(_) => format!("System.out.println(java.util.Arrays.deepToString({value}));"),
        None => format!("System.out.println({value});"),
    }
}

fn default_of(type_name: Symbol) -> &'static str {
    match type_name.as_str() {
        "boolean" => "false",
        _ if is_primitive(type_name.as_str()) => "0",
        _ => "null",
    }
}

fn integer(letter: u8, number: i64) -> String {
    match letter {
        b'Z' => (number != 0).to_string(),
        b'B' => format!("(byte) {}", number as i8),
        b'S' => format!("(short) {}", number as i16),
        b'C' => format!("'{}'", escaped(number as u16)),
        b'J' => format!("{number}L"),
        _ => (number as i32).to_string(),
    }
}

fn float(letter: u8, number: f64) -> String {
    let (class, number) = if letter == b'F' { ("Float", f64::from(number as f32)) } else { ("Double", number) };
    match number {
        _ if number.is_nan() => format!("{class}.NaN"),
        f64::INFINITY => format!("{class}.POSITIVE_INFINITY"),
        f64::NEG_INFINITY => format!("{class}.NEGATIVE_INFINITY"),
        _ if letter == b'F' => format!("{:?}f", number as f32),
        _ => format!("{number:?}"),
    }
}

/// A line end as `\u000a` would end the literal, so control characters are octal.
fn escaped(unit: u16) -> String {
    match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\'' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(b'\n') => "\\n".into(),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        Ok(byte @ ..b' ') => format!("\\{byte:03o}"),
        _ => format!("\\u{unit:04x}"),
    }
}
