//! Keeps a level symmetric while it is edited. Nothing is stored: a thing's twin is whatever stands at its image.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{DVec2, IVec2, UVec2};
use serde_json::Value;

use super::things::{Key, NewIds, Placed};
use crate::{
    DefKey, EditError, FieldPath, Id, Kind, Source,
    defs::Level,
    tiles::{Flips, Motion},
};

/// How near a thing must stand to an image to be the twin, in tiles.
const TOLERANCE: f64 = 0.06;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    #[default]
    Off,
    LeftAndRight,
    TopAndBottom,
    BothMirrors,
    HalfTurn,
    QuarterTurns,
}

impl Symmetry {
    pub const ALL: [Self; 6] =
        [Self::Off, Self::LeftAndRight, Self::TopAndBottom, Self::BothMirrors, Self::HalfTurn, Self::QuarterTurns];

    /// The middle of the level. Quarter turns keep the grid only about a corner of a cell or its middle.
    pub fn centre(self, size: UVec2) -> DVec2 {
        let is_uneven = self == Self::QuarterTurns && size.x % 2 != size.y % 2;
        if is_uneven { (size / 2).as_dvec2() } else { size.as_dvec2() / 2.0 }
    }

    /// What takes something to each of its images.
    pub fn images(self, size: impl Into<UVec2>) -> Vec<Motion> {
        let size: UVec2 = size.into();
        let flips: &[Flips] = match self {
            Self::Off => &[],
            Self::LeftAndRight => &[Flips::HORIZONTAL],
            Self::TopAndBottom => &[Flips::VERTICAL],
            // Two teams face each other along the longer side, so that mirror comes first.
            Self::BothMirrors if size.x >= size.y => &[Flips::HORIZONTAL, Flips::VERTICAL, Flips::HALF_TURN],
            Self::BothMirrors => &[Flips::VERTICAL, Flips::HORIZONTAL, Flips::HALF_TURN],
            Self::HalfTurn => &[Flips::HALF_TURN],
            Self::QuarterTurns => &[Flips::CLOCKWISE, Flips::HALF_TURN, Flips::ANTICLOCKWISE],
        };
        flips.iter().map(|&flips| Motion::about(flips, self.centre(size))).collect()
    }

    /// Each image, with the team that stands there for each team that is not neutral.
    pub fn sides(self, level: &Level) -> Vec<(Motion, BTreeMap<Id, Id>)> {
        let teams: Vec<_> = level.teams.iter().filter(|(_, team)| !team.neutral).collect();
        let homes: Option<Vec<DVec2>> = teams.iter().map(|(_, team)| Some(team.home?.map(|it| it.0).into())).collect();
        let side = |(number, motion): (usize, Motion)| {
            let by_order = (0..teams.len()).map(|team| self.counterpart(team, teams.len(), number));
            let others = homes.as_deref().and_then(|homes| by_homes(homes, motion)).unwrap_or(by_order.collect());
            (motion, teams.iter().zip(others).map(|((id, _), other)| ((*id).clone(), teams[other].0.clone())).collect())
        };
        (1..).zip(self.images(level.cells())).map(side).collect()
    }

    /// Teams go in fours where there are four images and teams enough, and else in pairs. One left over is its own.
    fn counterpart(self, team: usize, teams: usize, image: usize) -> usize {
        match self {
            Self::BothMirrors if team < teams / 4 * 4 => team ^ image,
            Self::QuarterTurns if team < teams / 4 * 4 => team / 4 * 4 + (team + image) % 4,
            _ if team < teams / 2 * 2 => team ^ (image % 2),
            _ => team,
        }
    }

    /// Does to their twins what an edit has done to placed things: new ones get twins, and twins change and go alike.
    pub fn follow(self, id: &Id, level: &Level, before: &Source, after: &mut Source) -> Result<(), EditError> {
        let (key, size) = (DefKey::new(Kind::Level, id.clone()), FieldPath::of_level(id).join("size"));
        let is_untouched = || before.value_of(&key).map(Arc::as_ptr) == after.value_of(&key).map(Arc::as_ptr);
        if self == Self::Off || is_untouched() || before.written(&size) != after.written(&size) {
            return Ok(());
        }
        let by_key = |source| Placed::all(source, id, level).into_iter().map(|thing| (thing.key(), thing)).collect();
        let (old, new): (Things, Things) = (by_key(before), by_key(after));
        let changed = old.iter().filter(|(key, thing)| new.get(*key).is_some_and(|new| new.value != thing.value));
        let settled = changed.map(|(key, _)| key.clone()).collect();
        let mut echo = Echo { id, level, old: &old, new: &new, added: Vec::new(), settled, gone: BTreeSet::new() };
        for (motion, teams) in self.sides(level) {
            echo.reflect(after, &Side { motion, teams })?;
        }
        echo.finish(after)
    }
}

/// Gives each team the one whose home is nearest to the image of its own, unless two come to the same.
fn by_homes(homes: &[DVec2], motion: Motion) -> Option<Vec<usize>> {
    let nearest =
        |&home: &DVec2| (0..homes.len()).min_by_key(|&other| homes[other].distance(motion.place(home)).to_bits());
    let others: Vec<usize> = homes.iter().map(nearest).collect::<Option<_>>()?;
    (BTreeSet::from_iter(&others).len() == homes.len()).then_some(others)
}

type Things = BTreeMap<Key, Placed>;

struct Side {
    motion: Motion,
    teams: BTreeMap<Id, Id>,
}

struct Echo<'a> {
    id: &'a Id,
    level: &'a Level,
    old: &'a Things,
    new: &'a Things,
    added: Vec<Placed>,
    /// Things that the edit or an earlier image has changed. They are not changed again.
    settled: BTreeSet<Key>,
    gone: BTreeSet<Key>,
}

impl Echo<'_> {
    fn reflect(&mut self, source: &mut Source, side: &Side) -> Result<(), EditError> {
        let (old, new, level) = (self.old, self.new, self.level);
        let (stood, stand) = (ByCell::of(old.values()), ByCell::of(new.values().chain(&self.added)));
        let (mut ids, mut twins, mut added) = (NewIds::new(source, self.id), BTreeMap::new(), Vec::new());
        for (key, thing) in new.iter().filter(|(key, _)| !old.contains_key(*key)) {
            let mut image = thing.moved(side.motion, level);
            if let Some(standing) = stand.twin_of(&image) {
                twins.insert(key.clone(), standing.id.clone());
            } else if image.is_within(level.cells().into()) {
                image.id = ids.next(thing.collection);
                twins.insert(key.clone(), image.id.clone());
                added.push(image);
            }
        }
        let twin_of = |thing: &Placed| stood.twin_of(&thing.moved(side.motion, level));
        let renamed = |collection, name: &str| match (collection, (collection, name.to_owned())) {
            ("teams", _) => side.teams.get(name).map(Id::to_string),
            (_, key) => twins.get(&key).cloned().or_else(|| Some(twin_of(old.get(&key)?)?.id.clone())),
        };
        added.iter_mut().for_each(|image| image.redirect(&renamed));
        source.add_things(self.id, added.clone())?;
        self.added.append(&mut added);
        let mut repeats = Vec::new();
        for (was, is) in old.iter().map(|(key, was)| (was, new.get(key))) {
            let is_changed = is.is_none_or(|is| is.value != was.value);
            let Some(twin) = is_changed.then(|| twin_of(was)).flatten() else { continue };
            match is {
                None => _ = self.gone.insert(twin.key()),
                Some(is) if new.contains_key(&twin.key()) && self.settled.insert(twin.key()) => {
                    let mut images = [was, is].map(|thing| thing.moved(side.motion, level));
                    images.iter_mut().for_each(|image| image.redirect(&renamed));
                    repeats.push((twin.path(self.id), images.map(|image| image.value)));
                }
                Some(_) => {}
            }
        }
        // A twin that has been made different may have no place for the change.
        let repeat = |source: &mut Source, (twin, [was, is]): (FieldPath, [Value; 2])| {
            _ = source.repeat_change(&twin, &was, &is);
        };
        // What a unit has of its own is a definition apart from the level.
        let (of_levels, of_units): (Vec<_>, _) =
            repeats.into_iter().partition(|(_, [was, is])| was["unit"] == is["unit"]);
        of_units.into_iter().for_each(|change| repeat(source, change));
        source.in_one_go(&FieldPath::of_level(self.id), |source| {
            of_levels.into_iter().for_each(|change| repeat(source, change));
            Ok(())
        })
    }

    fn finish(self, source: &mut Source) -> Result<(), EditError> {
        source.remove_things(self.id, self.gone.iter().map(|key| self.old[key].path(self.id)).collect())?;
        // A road between two twins is its own image, and must not be listed at both ends.
        let (now, nodes) = (source.clone(), FieldPath::of_level(self.id).join("nodes"));
        source.cut_roads(self.id, |from, to| {
            let back = now.written(&nodes.join(to).join("roads")).and_then(|roads| roads.as_array());
            from > to && back.is_some_and(|roads| roads.contains(&from.0.into()))
        })
    }
}

/// Things by the cell of their top left corner, each with its number among them.
struct ByCell<'a>(foldhash::HashMap<IVec2, Vec<(usize, &'a Placed)>>);

impl<'a> ByCell<'a> {
    fn of(things: impl Iterator<Item = &'a Placed>) -> Self {
        let mut cells = Self(Default::default());
        for (number, thing) in things.enumerate() {
            cells.0.entry(thing.area()[0].floor().as_ivec2()).or_default().push((number, thing));
        }
        cells
    }

    /// Something of the same kind that stands where `image` does: if possible, another than the image's original.
    fn twin_of(&self, image: &Placed) -> Option<&'a Placed> {
        fn kind(thing: &Placed) -> (&str, Option<&str>, Option<&str>) {
            (thing.collection, thing.unit(), crate::fields::variant_of(&thing.value["does"]).map(|(name, _)| name))
        }
        let area = image.area();
        let [low, high] = [-TOLERANCE, TOLERANCE].map(|slack| (area[0] + slack).floor().as_ivec2());
        let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        let is_there = |thing: &Placed| thing.area().iter().zip(area).all(|(a, b)| a.abs_diff_eq(b, TOLERANCE));
        let near = cells.filter_map(|cell| self.0.get(&cell)).flatten();
        let alike = near.filter(|(_, thing)| is_there(thing) && kind(thing) == kind(image));
        alike.min_by_key(|(number, thing)| (thing.id == image.id, *number)).map(|(_, thing)| *thing)
    }
}
