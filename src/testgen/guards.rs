//! Makes the JDK's ways to files, processes, the network and exit ask `java.lang.RolecallGuard` first.

use std::path::PathBuf;

use crate::classfile::{Access, Malformed, Parsed, package_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::jvm::rewrite::{Assembler, Constants, MethodInfo, Slot, Splice, op, rewrite_class};
use crate::jvm::{Support, class_entry};

#[derive(Clone, Copy, Debug)]
enum Check {
    /// Of the file in this local.
    Write(u16),
    /// Of the file that an attribute view is for.
    WriteViewed,
    OpenByMode,
    OpenByOptions,
    Exit,
    /// By the name of the guard's method, which always refuses.
    Refuse(&'static str),
}

use Check::{Exit, OpenByMode, OpenByOptions, Refuse, Write, WriteViewed};

const PROVIDERS: &str = "sun.nio.fs.*FileSystemProvider";
const PATH_TYPE: &str = if cfg!(windows) { "Lsun/nio/fs/WindowsPath;" } else { "Lsun/nio/fs/UnixPath;" };
const FOLDER_STREAM: &[Check] = &[Refuse("folderStream")];
const NETWORK: &[Check] = &[Refuse("network")];

/// Classes, their methods, and the checks. Each row must find a method, so that a JDK that has moved one is refused.
const ENTRY_POINTS: &[(&str, &[&str], &[Check])] = &[
    ("java.io.FileOutputStream", &["open"], &[Write(1)]),
    ("java.io.RandomAccessFile", &["open"], &[OpenByMode]),
    ("java.io.File", &["delete", "deleteOnExit", "createNewFile", "mkdir", "setLastModified"], &[Write(0)]),
    ("java.io.File", &["setReadOnly", "setWritable", "setReadable", "setExecutable"], &[Write(0)]),
    ("java.io.File", &["renameTo"], &[Write(0), Write(1)]),
    ("java.io.File$TempDirectory", &["generateFile"], &[Write(2)]),
    (PROVIDERS, &["newByteChannel", "newFileChannel", "newAsynchronousFileChannel"], &[OpenByOptions]),
    (PROVIDERS, &["implDelete", "createDirectory", "setAttribute"], &[Write(1)]),
    (PROVIDERS, &["copy"], &[Write(2)]),
    (PROVIDERS, &["move", "createLink", "createSymbolicLink"], &[Write(1), Write(2)]),
    ("java.nio.file.Files", &["setLastModifiedTime", "setPosixFilePermissions", "setOwner"], &[Write(0)]),
    #[cfg(unix)]
    ("sun.nio.fs.UnixSecureDirectoryStream", &["implDelete", "move", "newByteChannel"], FOLDER_STREAM),
    #[cfg(unix)]
    ("sun.nio.fs.UnixSecureDirectoryStream$*", &["setTimes", "setPermissions", "setOwners"], FOLDER_STREAM),
    #[cfg(unix)]
    ("sun.nio.fs.UnixFileAttributeViews$*", &["setTimes", "setMode", "setOwners"], &[WriteViewed]),
    #[cfg(unix)]
    ("sun.nio.fs.UnixUserDefinedFileAttributeView", &["write", "delete"], &[WriteViewed]),
    #[cfg(target_os = "linux")]
    ("sun.nio.fs.LinuxDosFileAttributeView", &["updateDosAttribute"], &[WriteViewed]),
    #[cfg(windows)]
    ("sun.nio.fs.WindowsFileAttributeViews$*", &["setFileTimes", "updateAttributes"], &[WriteViewed]),
    #[cfg(windows)]
    ("sun.nio.fs.Windows*FileAttributeView", &["setOwner", "setAcl", "write", "delete"], &[WriteViewed]),
    ("java.lang.ProcessImpl", &["start"], &[Refuse("process")]),
    ("java.lang.ProcessHandleImpl", &["destroyProcess"], &[Refuse("process")]),
    ("sun.nio.ch.Net", &["socket", "serverSocket"], NETWORK),
    ("sun.nio.ch.UnixDomainSockets", &["socket"], NETWORK),
    ("java.net.InetAddress", &["getAddressesFromNameService", "getHostFromNameService", "isReachable"], NETWORK),
    ("java.lang.Runtime", &["exit", "halt"], &[Exit]),
];

fn is_named(pattern: &str, class: &str) -> bool {
    pattern.split_once('*').map_or(pattern == class, |(start, end)| class.starts_with(start) && class.ends_with(end))
}

/// The jar for `--patch-module java.base`.
pub fn guarded_base(support: &Support) -> Result<PathBuf> {
    support.patch(ENTRY_POINTS, || {
        let unguarded = |cause: String| {
            Diagnostic::error("no-guards", format!("cannot guard JDK {}: {cause}", support.jdk.version))
                .help("generated tests are never run without guards; use a JDK from 17 to 25")
        };
        let jdk = support.jdk.classes()?;
        let mut missing: Vec<_> = ENTRY_POINTS.iter().flat_map(|row| row.1.iter().map(|&name| (row.0, name))).collect();
        let mut classes = Vec::new();
        for class in jdk.names().into_iter().filter(|class| jdk.module_of(package_of(class)) == Some("java.base")) {
            let rows: Vec<_> = ENTRY_POINTS.iter().filter(|row| is_named(row.0, &class)).collect();
            let Some(bytes) = rows.first().and_then(|_| jdk.bytes(&class)) else { continue };
            let guarded = rewrite_class(&bytes, &mut |constants, methods, _| {
                let guard = |method: &MethodInfo| {
                    let row = rows.iter().find(|row| row.1.contains(&method.name.as_str()) && method.body.is_some());
                    let Some(row) = row.filter(|_| !method.access.has(Access::BRIDGE)) else { return Ok(None) };
                    missing.retain(|&entry| entry != (row.0, method.name.as_str()));
                    add_checks(constants, &class, method, row.2)
                };
                methods.iter().map(guard).collect()
            });
            let guarded = guarded.map_err(|Malformed(cause)| unguarded(format!("{class}: {cause}")))?;
            classes.push(class_entry(&class, guarded));
        }
        missing.first().map_or(Ok(classes), |(class, name)| Err(unguarded(format!("it has no {class}#{name}"))))
    })
}

fn add_checks(
    constants: &mut Constants,
    class: &str,
    method: &MethodInfo,
    checks: &[Check],
) -> Parsed<Option<Vec<u8>>> {
    let Some(body) = &method.body else { return Ok(None) };
    let mut code = Assembler::new(constants);
    for check in checks {
        let (name, descriptor, arguments) = match *check {
            Write(local) => ("write", "(Ljava/lang/Object;)V", vec![(Slot::Reference, local)]),
            // A static method only helps those that are checked.
            WriteViewed if method.access.has(Access::STATIC) => continue,
            WriteViewed => {
                code.load(Slot::Reference, 0).access(op::GETFIELD, &class.replace('.', "/"), "file", PATH_TYPE);
                ("write", "(Ljava/lang/Object;)V", vec![])
            }
            OpenByMode => ("open", "(Ljava/lang/Object;I)V", vec![(Slot::Reference, 1), (Slot::Int, 2)]),
            OpenByOptions => {
                ("open", "(Ljava/nio/file/Path;Ljava/util/Set;)V", vec![(Slot::Reference, 1), (Slot::Reference, 2)])
            }
            Exit => ("exit", "(I)V", vec![(Slot::Int, 1)]),
            Refuse(name) => (name, "()V", vec![]),
        };
        arguments.into_iter().for_each(|(slot, local)| _ = code.load(slot, local));
        code.access(op::INVOKESTATIC, "java/lang/RolecallGuard", name, descriptor);
    }
    Splice { prologue: code.take(), stack: 2, ..Splice::new(body) }.apply(constants, method, body).map(Some)
}
