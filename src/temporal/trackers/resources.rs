//! The JDK's methods that open something which must be closed, and those that pass the duty on.

use super::starts_with_any;
use crate::facts::names::parameters;
use crate::trace::{Catalog, ClassId, Method};

/// Their constructors open a file or a socket.
const ALWAYS_OPEN: [&str; 11] = [
    "java.io.FileInputStream",
    "java.io.FileOutputStream",
    "java.io.FileReader",
    "java.io.FileWriter",
    "java.io.RandomAccessFile",
    "java.net.DatagramSocket",
    "java.net.MulticastSocket",
    "java.net.ServerSocket",
    "java.net.Socket",
    "java.util.jar.JarFile",
    "java.util.zip.ZipFile",
];

pub fn opens_resource(class: &str, method: &Method) -> bool {
    let first = parameters(method.name.as_str()).next().unwrap_or_default();
    match (class, method.simple_name.as_str()) {
        ("java.io.PrintStream" | "java.io.PrintWriter" | "java.util.Formatter", "<init>") => {
            matches!(first, "java.io.File" | "java.lang.String")
        }
        ("java.util.Scanner", "<init>") => matches!(first, "java.io.File" | "java.nio.file.Path"),
        (_, "<init>") => {
            ALWAYS_OPEN.contains(&class) && !matches!(first, "java.io.FileDescriptor" | "java.net.SocketImpl")
        }
        ("java.nio.file.Files", name) => name.starts_with("new") || matches!(name, "lines" | "list" | "walk" | "find"),
        ("java.nio.file.FileSystems", "newFileSystem")
        | ("java.nio.file.FileSystem", "newWatchService")
        | ("java.net.ServerSocket", "accept")
        | ("java.net.URL", "openStream")
        | ("javax.net.SocketFactory", "createSocket")
        | ("javax.net.ServerSocketFactory", "createServerSocket")
        | ("java.sql.DriverManager" | "javax.sql.DataSource", "getConnection")
        | ("java.lang.Class" | "java.lang.ClassLoader", "getResourceAsStream" | "getSystemResourceAsStream") => true,
        (_, "open" | "accept") => class.starts_with("java.nio.channels.") && class != "java.nio.channels.Pipe",
        _ => false,
    }
}

pub fn starts_executor(class: &str, method: &Method) -> bool {
    match (class.strip_prefix("java.util.concurrent."), method.simple_name.as_str()) {
        (Some("Executors"), name) => name.starts_with("new"),
        (Some("ThreadPoolExecutor" | "ScheduledThreadPoolExecutor" | "ForkJoinPool"), "<init>") => true,
        _ => class == "java.util.Timer" && method.is_constructor,
    }
}

/// Whether this method of the JDK gives a container of its arguments, or of what its receiver holds.
pub fn gathers(class: &str, name: &str) -> bool {
    let starts = ["<init>", "of", "copyOf", "singleton", "unmodifiable", "enumeration", "elements"];
    class.starts_with("java.util.") && starts_with_any(name, &starts)
}

/// Whether closing the result of this method of the JDK closes its receiver too.
pub fn result_closes_receiver(catalog: &Catalog, method: &Method, receiver: ClassId, result: ClassId) -> bool {
    match method.simple_name.as_str() {
        "getChannel" | "socket" => true,
        "getInputStream" | "getOutputStream" => catalog.is_among(receiver, &["java.net.Socket"]),
        _ => [receiver, result].iter().all(|&class| catalog.is_among(class, &["java.util.stream.BaseStream"])),
    }
}

/// Whether this method of the JDK closes an argument, or keeps it for good.
pub fn jdk_takes_over(class: &str, method: &Method) -> bool {
    matches!(method.simple_name.as_str(), "loadFromXML" | "setIn" | "setOut" | "setErr" | "addShutdownHook")
        || class == "java.lang.reflect.Method"
        || starts_with_any(class, &["javax.xml.", "org.xml.", "java.util.logging.", "java.net.http.", "java.lang.ref."])
}

/// Whether this method of a library that is not traced only uses its arguments. Any other may close them.
pub fn only_uses(method: &Method) -> bool {
    let starts = [
        "assert",
        "check",
        "require",
        "copy",
        "toString",
        "toByteArray",
        "readLines",
        "readFully",
        "write",
        "skip",
        "contentEquals",
    ];
    starts_with_any(method.simple_name.as_str(), &starts) && method.simple_name.as_str() != "writeValue"
}

/// Whether a method of this name is meant to release what its object holds.
pub fn releases(name: &str) -> bool {
    let verbs = ["close", "shutdown", "shutDown", "stop", "dispose", "destroy", "release", "terminate", "disconnect"];
    verbs.iter().filter_map(|verb| name.strip_prefix(verb)).any(|rest| matches!(rest, "" | "Now" | "All" | "Quietly"))
}
