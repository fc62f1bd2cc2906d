//! A limit on memory, so that a job which is too large is refused and does not end the program.
//!
//! A few rows can make state or output of any size: a join on one key squares them, and `LPAD` makes each a megabyte. No
//! estimate from counts would catch every such way, so the program that runs the core says how much it has really
//! allocated, and the core asks wherever a loop can allocate without bound. Without such a program there is no limit.

use std::cell::Cell;

use crate::diagnostic::{Cause, Diagnostic, Place, Result, causes};

/// The limit of the page, and that of the command line unless it is given another. Wasm has 4 GB in all, and a buffer
/// that grows needs room for two of itself.
pub const DEFAULT_MEGABYTES: u64 = 2000;

causes! {
    /// Why a job is given up.
    enum MemoryError {
        #[error("this job needs more than {limit} MB of memory; use fewer rows or keys, or raise --max-memory on the command line")]
        OutOfMemory { limit: u64 },
    }
}

thread_local! {
    static ALLOCATED: Cell<fn() -> usize> = const { Cell::new(|| 0) };
    static LIMIT_BYTES: Cell<u64> = const { Cell::new(u64::MAX) };
    static WAS_EXCEEDED: Cell<bool> = const { Cell::new(false) };
}

/// Limits the jobs of this thread. `allocated` gives the bytes that the program holds, and has to be quick.
pub fn limit(megabytes: u64, allocated: fn() -> usize) {
    ALLOCATED.set(allocated);
    LIMIT_BYTES.set(megabytes.saturating_mul(1_000_000));
}

pub(crate) fn allocated() -> u64 {
    ALLOCATED.get()() as u64
}

/// Refuses to go on once the program holds more than its limit.
#[inline]
pub fn check() -> Result<()> {
    if allocated() <= LIMIT_BYTES.get() { Ok(()) } else { refuse() }
}

/// For work that takes a job's failure for a result, and goes on. Running out of memory says nothing about the job.
pub(crate) fn unless_exceeded<T>(work: impl FnOnce() -> T) -> Result<T> {
    WAS_EXCEEDED.set(false);
    let result = work();
    if WAS_EXCEEDED.get() { refuse() } else { check().map(|()| result) }
}

pub(crate) fn refused(failure: &Diagnostic) -> bool {
    failure.code() == "out-of-memory"
}

#[cold]
fn refuse<T>() -> Result<T> {
    WAS_EXCEEDED.set(true);
    Err(MemoryError::OutOfMemory { limit: LIMIT_BYTES.get() / 1_000_000 }.at(Place::Scenario))
}
