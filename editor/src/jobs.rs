//! Work that the UI thread must not wait for.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{Receiver, TryRecvError, channel},
    thread::{self, JoinHandle},
};

/// One piece of work on a thread of its own.
pub(crate) struct Job<T>(Option<(Receiver<T>, JoinHandle<()>)>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    /// The window is woken when the work is done.
    pub fn start(ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        let ctx = ctx.clone();
        let thread = thread::spawn(move || {
            // After a panic there is no result, which the window must hear of too.
            _ = catch_unwind(AssertUnwindSafe(move || _ = sender.send(work())));
            ctx.request_repaint();
        });
        Self(Some((receiver, thread)))
    }

    /// Until its result has been taken.
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Until it has a result, which a panel that is out of sight does not take.
    pub fn is_working(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// The result, once.
    pub fn poll(&mut self) -> Option<T> {
        match self.0.as_ref()?.0.try_recv() {
            Err(TryRecvError::Empty) => None,
            finished => {
                self.0 = None;
                finished.ok()
            }
        }
    }
}

/// A software driver draws on the same cores, and heavy work should slow down before the window does.
/// On Linux this acts on the calling thread and those that it starts; elsewhere it would act on the whole program.
pub(crate) fn give_way_to_the_window() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}
