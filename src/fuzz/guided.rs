//! One target under libFuzzer, which keeps the inputs that reach new code.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use super::mutate::mutated;
use crate::files::write_atomically;

type Feed = Box<dyn FnMut(&[u8]) -> bool>;

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(
        count: *mut c_int,
        arguments: *mut *mut *const c_char,
        test: unsafe extern "C" fn(*const u8, usize) -> c_int,
    ) -> c_int;
    fn LLVMFuzzerTestOneInput(bytes: *const u8, length: usize) -> c_int;
}

thread_local!(static FEED: RefCell<Option<Feed>> = const { RefCell::new(None) });
static SEEDS: OnceLock<Vec<Vec<u8>>> = OnceLock::new();
static PANICKED_AT: Mutex<String> = Mutex::new(String::new());

libfuzzer_sys::fuzz_target!(init: panic::set_hook(Box::new(note_place)), |bytes: &[u8]| {
    FEED.with_borrow_mut(|feed| feed.as_mut().map(|feed| feed(bytes)));
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    if seed.is_multiple_of(3) {
        return libfuzzer_sys::fuzzer_mutate(buffer, length, most);
    }
    let bytes = mutated(&buffer[..length], SEEDS.get().unwrap(), &mut fastrand::Rng::with_seed(seed.into()));
    let length = bytes.len().min(most);
    buffer[..length].copy_from_slice(&bytes[..length]);
    length
});

fn note_place(panic: &panic::PanicHookInfo<'_>) {
    eprintln!("{panic}");
    let place = panic.location().map(|at| format!("{}:{}", at.file(), at.line())).unwrap_or_default();
    *PANICKED_AT.lock().unwrap() = place.replace(['/', '\\', ':'], "-");
}

/// Works in `folder`: libFuzzer's flags are the lines of `flags`, its corpus is `corpus/`, and finds go to `finds/`.
pub fn run(folder: &Path, seeds: Vec<Vec<u8>>, mut feed: Feed) {
    // Handing work to another thread would cost more than most inputs do.
    let _pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().unwrap();
    let (corpus, finds) = (folder.join("corpus"), folder.join("finds"));
    for (number, seed) in SEEDS.get_or_init(|| seeds).iter().enumerate() {
        write_atomically(&corpus.join(format!("seed-{number}")), |out| out.write_all(seed)).unwrap();
    }
    // A panic does not end the search, or it would hide all that are harder to reach. Each place keeps its least input.
    FEED.set(Some(Box::new(move |bytes| {
        panic::catch_unwind(AssertUnwindSafe(|| feed(bytes))).unwrap_or_else(|_| {
            let find = finds.join(format!("panic-{}", PANICKED_AT.lock().unwrap()));
            if find.metadata().ok().is_none_or(|kept| kept.len() > bytes.len() as u64) {
                write_atomically(&find, |out| out.write_all(bytes)).unwrap();
            }
            false
        })
    })));
    let flags = std::fs::read_to_string(folder.join("flags")).unwrap();
    let words = ["fuzz", corpus.to_str().unwrap()].into_iter().chain(flags.lines());
    let words: Vec<_> = words.map(|word| CString::new(word).unwrap()).collect();
    let mut pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
    // SAFETY: these are a C program's `argc` and `argv`, and they outlive the call.
    unsafe { LLVMFuzzerRunDriver(&mut (words.len() as c_int), &mut pointers.as_mut_ptr(), LLVMFuzzerTestOneInput) };
}
