//! Long work that stops now and then, so that its caller can answer the reader or give up.
//!
//! An `async` function is a state machine that the compiler writes. Nothing here waits for anything: a pause returns to
//! [`Sliced::work`], and the next call goes on from there. Slices are counted in work and never in time.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use crate::diagnostic::Result;
use crate::memory;

/// So many rows take a few milliseconds.
const ROWS_IN_A_SLICE: usize = 16_384;

/// Work in progress. Dropping it cancels it.
pub(crate) struct Sliced<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Sliced<T> {
    pub(crate) fn new(work: impl Future<Output = T> + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// Works up to the next pause. After it has given the result, it must not be called again.
    pub(crate) fn work(&mut self) -> Poll<T> {
        self.0.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }
}

/// Does all of the work, through every pause.
pub(crate) fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

/// Ends a slice.
pub(crate) async fn pause() {
    let mut has_paused = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending })
        .await
}

/// Counts the rows that a loop has handled since it last paused.
#[derive(Default)]
pub(crate) struct Pace(usize);

impl Pace {
    /// Fails if the work has outgrown the memory that it may take.
    pub(crate) async fn after(&mut self, rows: usize) -> Result<()> {
        self.0 += rows;
        if self.0 >= ROWS_IN_A_SLICE {
            self.0 = 0;
            pause().await;
        }
        memory::check()
    }
}
