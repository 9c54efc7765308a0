//! What the worker shows the window of a playtest.

use std::{sync::Arc, time::Instant};

use sandtable_sim::{
    Command, ResourceKind, Rules, Ticks, World,
    history::{Recipe, Totals},
};

use super::{Bands, SharedRecord};

/// The match at one moment, and the run that it is a moment of.
pub(crate) struct Frame {
    pub rules: Arc<Rules>,
    pub world: Arc<World>,
    /// Commands that will run with the next tick.
    pub waiting: Vec<Command>,
    /// When its tick was played.
    pub at: Instant,
    pub requests_handled: u64,
    pub record: SharedRecord,
    /// Over the whole run.
    pub totals: Totals,
    pub length: Ticks,
    pub has_ended: bool,
    /// The run, or the one that it is compared with, is being played as fast as can be.
    pub is_catching_up: bool,
    pub is_paused: bool,
    pub earlier: Option<Earlier>,
    pub bands: Option<Bands>,
}

/// The run that the present one is compared with.
pub(crate) struct Earlier {
    pub record: SharedRecord,
    /// In the present run's ticks.
    pub length: Ticks,
    pub first_difference: Option<Ticks>,
    /// Commands that it carried out and the present run refuses.
    pub commands_lost: usize,
    /// It was left by taking over, and the project has not changed since.
    pub can_be_resumed: bool,
    /// At the same tick, if it lasted that long.
    pub ghosts: Option<(Arc<Rules>, Arc<World>)>,
}

/// A run that is kept for comparing.
pub(crate) struct Pinned {
    pub name: String,
    pub is_plotted: bool,
    pub record: SharedRecord,
    pub recipe: Recipe,
}

impl Frame {
    /// Any other resource is a score, such as lives or crowns.
    pub fn pays_for_cards(&self, resource: ResourceKind) -> bool {
        self.rules.cards.keys().any(|card| self.rules.cards[card].resource == Some(resource))
    }

    pub fn is_in_the_past(&self) -> bool {
        self.world.tick() < self.length
    }
}
