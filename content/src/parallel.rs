//! Shares a long job between the cores.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

/// What `work` gives for each item, in order. A thread is started only for every `least` items.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], least: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() < 2 * least {
        return items.iter().map(work).collect();
    }
    let (next, threads) = (AtomicUsize::new(0), thread::available_parallelism().map_or(1, usize::from));
    let share = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let others: Vec<_> = (1..threads.min(items.len() / least)).map(|_| scope.spawn(share)).collect();
        let mut results = share();
        for other in others {
            results.append(&mut other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
