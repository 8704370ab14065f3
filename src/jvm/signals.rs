//! Lets a recorded program get the signals that are sent to rolecall in its place.

#[cfg(not(unix))]
pub use console::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use std::ffi::{c_int, c_void};
    use std::fs::{self, File};
    use std::path::Path;
    use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
    use std::{io, mem, ptr};

    use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    const RELAYED: [c_int; 4] = [SIGTERM, SIGHUP, SIGINT, SIGQUIT];
    /// The folder of a session that has a file for each JVM, named by its process id and locked while it runs.
    const JVMS: &str = "jvms";

    static CHILD: AtomicI32 = AtomicI32::new(0);
    static IS_STOPPING: AtomicBool = AtomicBool::new(false);

    /// Passes signals on to a child for as long as it exists.
    pub struct Relay([libc::sigaction; RELAYED.len()]);

    extern "C" fn pass_on(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        // A JVM answers SIGQUIT with a thread dump, and goes on.
        IS_STOPPING.fetch_or(signal != SIGQUIT, SeqCst);
        // SAFETY: with SA_SIGINFO the system gives a valid `info`, and a handler may call `kill`.
        unsafe {
            // The terminal sends these to the child too. Only Linux tells it from another sender.
            let is_typed = matches!(signal, SIGINT | SIGQUIT) && ((*info).si_code > 0 || !cfg!(target_os = "linux"));
            if !is_typed {
                libc::kill(CHILD.load(SeqCst), signal);
            }
        }
    }

    impl Relay {
        pub fn to(child: u32) -> Self {
            CHILD.store(child.cast_signed(), SeqCst);
            IS_STOPPING.store(false, SeqCst);
            // SAFETY: all zeros are a valid action, and the handler is safe at any point.
            Self(RELAYED.map(|signal| unsafe {
                let [mut action, mut former]: [libc::sigaction; 2] = mem::zeroed();
                action.sa_sigaction = pass_on as *const () as usize;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &action, &mut former);
                former
            }))
        }

        /// For when the child has ended. A script that was stopped leaves its JVMs behind, so they are stopped too.
        pub fn finish(self, session: &Path) {
            drop(self);
            let listing = fs::read_dir(session.join(JVMS)).into_iter().flatten().flatten();
            let running = listing.filter(|_| IS_STOPPING.load(SeqCst)).filter_map(|entry| {
                let (id, file) = (entry.file_name().to_str()?.parse().ok()?, File::open(entry.path()).ok()?);
                (id > 1 && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))).then_some((id, file))
            });
            // SAFETY: `kill` touches no memory, and the lock shows that the id is still the JVM's.
            let stopped: Vec<_> = running.inspect(|&(id, _)| _ = unsafe { libc::kill(id, SIGTERM) }).collect();
            stopped.iter().for_each(|(_, file)| drop(file.lock()));
        }
    }

    impl Drop for Relay {
        fn drop(&mut self) {
            for (signal, former) in RELAYED.into_iter().zip(&self.0) {
                // SAFETY: it is the action that the system gave us.
                unsafe { libc::sigaction(signal, former, ptr::null_mut()) };
            }
        }
    }

    /// For the process that a JVM started: a JVM that is being stopped still has hooks to run and classes to load.
    pub fn outlive_signals() {
        // SAFETY: no handler is involved.
        RELAYED.into_iter().for_each(|signal| _ = unsafe { libc::signal(signal, libc::SIG_IGN) });
    }

    /// Tells [`Relay::finish`] that the JVM which started this process runs, for as long as the result is kept.
    pub fn announce_jvm(session: &Path) -> io::Result<File> {
        fs::create_dir_all(session.join(JVMS))?;
        let file = File::create(session.join(JVMS).join(std::os::unix::process::parent_id().to_string()))?;
        file.lock().map(|()| file)
    }
}

/// Windows has only Ctrl-C, which reaches every process of the console.
#[cfg(not(unix))]
mod console {
    use std::path::Path;

    pub struct Relay;

    impl Relay {
        pub fn to(_child: u32) -> Self {
            outlive_signals();
            Self
        }

        pub fn finish(self, _session: &Path) {}
    }

    pub fn outlive_signals() {
        // It fails only where a handler is set already, as at the prompt.
        drop(ctrlc::set_handler(|| {}));
    }

    pub fn announce_jvm(_session: &Path) -> std::io::Result<()> {
        Ok(())
    }
}
