//! Shares work between threads, and hands on the results in order.

use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex, mpsc::sync_channel},
    thread,
};

/// How far the threads may run ahead of a slow item. It bounds the memory.
const LEAD: usize = 1024;

/// Each thread makes its own `worker`. The work stops when `take` gives `Some`.
pub(crate) fn in_order<I: Send, R: Send, W: FnMut(I) -> R, T>(
    items: impl Iterator<Item = I> + Send,
    threads: NonZeroUsize,
    worker: impl Fn() -> W + Sync,
    mut take: impl FnMut(R) -> Option<T>,
) -> Option<T> {
    let (promise, promised) = sync_channel(LEAD);
    let queue = Arc::new(Mutex::new((items, promise)));
    thread::scope(|scope| {
        for queue in std::iter::repeat_n(queue, threads.get().min(LEAD)) {
            let next = move || {
                let ((items, promise), (reply, answer)) = (&mut *queue.lock().ok()?, sync_channel(1));
                let item = items.next()?;
                promise.send(answer).ok().map(|()| (item, reply))
            };
            scope.spawn(|| {
                let mut work = worker();
                std::iter::from_fn(next).for_each(|(item, reply)| _ = reply.send(work(item)));
            });
        }
        promised.into_iter().map_while(|answer| answer.recv().ok()).find_map(&mut take)
    })
}
