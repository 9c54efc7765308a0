//! What is heard. Sounds follow from events, and never touch the world.

use sandtable_content::defs::{SoundName, UnitSounds};

use crate::{Author, Event, Rules, UnitKind, World, graph::GraphEvent};

impl World {
    /// What was heard in the last tick, each with its volume from 0 to 1.
    pub fn sounds<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (&'a SoundName, f32)> {
        let level = &rules.project.levels[&rules.level];
        let bump = level.sounds.hard_hit.as_ref().and_then(|name| {
            let hardest = self.hits().map(|hit| hit.speed).reduce(f32::max)?;
            Some((name, 1.0 - level.collisions.hard_hit_speed.0 as f32 / hardest))
        });
        self.events().iter().filter_map(|event| event.sound(rules)).chain(bump)
    }
}

impl Event {
    /// The sound that goes with the event, and its volume from 0 to 1.
    fn sound<'a>(&'a self, rules: &'a Rules) -> Option<(&'a SoundName, f32)> {
        let project = &rules.project;
        let of = |kind: UnitKind| -> Option<&UnitSounds> { Some(&project.units.get(rules.units.id(kind))?.sounds) };
        let level = || &project.levels[&rules.level].sounds;
        let name = match self {
            Self::Sound(play) => return Some((&play.sound, play.volume.0 as f32)),
            Self::Spawn(unit) | Self::Upgrade(unit) => &of(unit.kind)?.enter,
            Self::Death(unit) | Self::Pickup(unit) => &of(unit.kind)?.death,
            Self::Hurt { by: (_, Author::Unit(kind)), .. } => &of(*kind)?.hit,
            Self::Play { card, .. } => &project.cards.get(rules.cards.id(*card))?.sound,
            Self::Wave { .. } => &level().wave,
            Self::Exit(_) => &level().exit,
            Self::Graph(GraphEvent::Capture { .. }) => &level().capture,
            Self::End { .. } => &level().end,
            _ => return None,
        };
        Some((name.as_ref()?, 1.0))
    }
}
