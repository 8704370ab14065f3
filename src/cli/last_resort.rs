//! What is left when no check caught a failure: it still ends with a message and exit 2, and not with a signal.

use std::ffi::{c_int, c_void};
use std::io::{self, Write};

use super::Console;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Watch;

const ENOMEM: c_int = 12;
const OUT_OF_MEMORY: &[u8] = b"error[out-of-memory]: the system gives no more memory
  = help: raise its limit, or read less at once; `--max-memory` stops a command before this happens
";

/// The allocator tells of its failures first, those for the Java parser's C code too.
pub fn exit_when_memory_ends() {
    unsafe extern "C" fn on_error(error: c_int, _: *mut c_void) {
        if error == ENOMEM {
            // The lock is kept, so that other threads do not say it again. Nothing here allocates.
            let mut stderr = io::stderr().lock();
            drop(stderr.write_all(OUT_OF_MEMORY));
            std::process::exit(2);
        }
    }
    // SAFETY: the handler may be called from any thread, and reads no argument.
    unsafe { libmimalloc_sys::mi_register_error(Some(on_error), std::ptr::null_mut()) };
}

/// Holds a command to its limits. One that comes to no checkpoint ends the process.
pub fn within_limits<T>(console: &Console, command: impl FnOnce() -> Result<T>) -> Result<T> {
    let exit: &(dyn Fn(Diagnostic) + Sync) = &|error| {
        console.end_progress();
        console.report(&error);
        std::process::exit(2);
    };
    Watch { limits: console.global.limits(), cancel: None, on_overrun: Some(exit) }.run(command)
}
