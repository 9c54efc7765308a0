//! Shares a large tick between threads. Work is divided by its size alone, so the result never depends on them.

use std::num::NonZeroUsize;

const MOST_PARTS: usize = 32;
/// With fewer units than this, a part is not worth sending to another thread.
const SMALLEST_PART: usize = 2048;

/// Runs `work`, and shares the ticks that it plays between up to `threads` threads, or else all cores.
/// Ticks that are played anywhere else use only the calling thread.
pub fn with_threads<T: Send>(threads: Option<NonZeroUsize>, work: impl FnOnce() -> T + Send) -> T {
    let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let builder = rayon_core::ThreadPoolBuilder::new().num_threads(threads.min(MOST_PARTS));
    match (threads > 1).then(|| builder.build()) {
        Some(Ok(pool)) => pool.install(work),
        // A system that grants no more threads still gives the same result.
        _ => work(),
    }
}

/// The length of the parts into which a column is cut. They number a power of two, and so share out evenly.
pub(crate) fn part_len(units: usize) -> usize {
    let halvings = (units / SMALLEST_PART).clamp(1, MOST_PARTS).ilog2();
    (units >> halvings) + 1
}

/// As `chunks_mut`, which divides when it is zipped. A small tick would feel that.
#[inline(always)]
pub(crate) fn parts<T>(mut column: &mut [T], len: usize) -> impl Iterator<Item = &mut [T]> {
    std::iter::from_fn(move || column.split_off_mut(..len.min(column.len())).filter(|part| !part.is_empty()))
}

#[inline(always)]
pub(crate) fn for_each<P: Send>(parts: impl Iterator<Item = P>, work: impl Fn(P) + Sync) {
    map_reduce(parts, work, |(), ()| ());
}

/// The results are always combined in the same order.
#[inline(always)]
pub(crate) fn map_reduce<P: Send, T: Default + Send>(
    mut parts: impl Iterator<Item = P>,
    work: impl Fn(P) -> T + Sync,
    combine: impl Fn(T, T) -> T + Sync,
) -> T {
    let Some(first) = parts.next() else { return T::default() };
    match parts.next() {
        None => work(first),
        Some(second) => share([first, second].into_iter().chain(parts), work, combine),
    }
}

#[inline(never)]
fn share<P: Send, T: Default + Send>(
    mut parts: impl Iterator<Item = P>,
    work: impl Fn(P) -> T + Sync,
    combine: impl Fn(T, T) -> T + Sync,
) -> T {
    let mut waiting: [Option<P>; MOST_PARTS] = std::array::from_fn(|_| parts.next());
    let count = waiting.iter().flatten().count();
    halve(&mut waiting[..count], &work, &combine)
}

fn halve<P: Send, T: Default + Send>(
    parts: &mut [Option<P>],
    work: &(impl Fn(P) -> T + Sync),
    combine: &(impl Fn(T, T) -> T + Sync),
) -> T {
    if let [part] = parts {
        return part.take().map(work).unwrap_or_default();
    }
    let (low, high) = parts.split_at_mut(parts.len() / 2);
    let (mut low, mut high) = (|| halve(low, work, combine), || halve(high, work, combine));
    let is_in_a_pool = rayon_core::current_thread_index().is_some();
    let (low, high) = if is_in_a_pool { rayon_core::join(low, high) } else { (low(), high()) };
    combine(low, high)
}
