//! Plays a recorded run with other seeds, on a thread of its own.

use std::{
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use sandtable_sim::history::{Recipe, Spread};

use super::lock;

pub(crate) const SEEDS: u32 = 50;
/// A slider that is still moving needs both cores for the run itself.
const REST: Duration = Duration::from_millis(250);
/// A heavy level gets fewer seeds, and does not keep a core busy for good.
const PATIENCE: Duration = Duration::from_secs(30);

/// The work stops when the last clone of this is dropped.
#[derive(Clone)]
pub(crate) struct Bands(Arc<Mutex<Option<Arc<Spread>>>>);

impl Bands {
    pub(super) fn start(recipe: Recipe, ctx: egui::Context) -> Self {
        let bands = Self(Arc::default());
        let wanted = Arc::downgrade(&bands.0);
        thread::spawn(move || -> Option<()> {
            thread::sleep(REST);
            let (mut spread, began) = (Spread::new(&recipe), Instant::now());
            while spread.seeds() < SEEDS {
                spread.add_seed(&recipe, || wanted.strong_count() > 0 && began.elapsed() < PATIENCE)?;
                let latest = Arc::new(spread.clone());
                *lock(&*wanted.upgrade()?) = Some(latest);
                ctx.request_repaint_after(Duration::from_millis(100));
            }
            Some(())
        });
        bands
    }

    /// Of the seeds that have been played so far.
    pub fn spread(&self) -> Option<Arc<Spread>> {
        lock(&self.0).clone()
    }
}
