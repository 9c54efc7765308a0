//! Growing and cropping a level on any side.

use glam::{DVec2, IVec2, UVec2};

use super::{
    places::Carrier,
    things::{Placed, reaches_into},
};
use crate::{
    DefKey, EditError, FieldPath, Id, Kind, LayerKey, Project, Source,
    tiles::{CellSet, Motion, around_both},
};

/// The part of the plane that a level is to cover, in its present cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub corner: IVec2,
    pub size: UVec2,
}

impl From<[IVec2; 2]> for Frame {
    fn from([low, high]: [IVec2; 2]) -> Self {
        Self { corner: low, size: (high - low).as_uvec2() }
    }
}

impl Frame {
    /// The smallest that holds every tile and placed thing of a level, unless it is bare.
    pub fn around_contents(source: &Source, project: &Project, id: &Id) -> Option<Self> {
        let level = project.levels.get(id)?;
        let all = CellSet::all(level.cells());
        let tiles = project.layers_of(id).filter_map(|(_, tiles)| tiles.bounds_of_painted(&all));
        let things = Placed::each(source, id, level).filter(|thing| thing.is_within(all.size()));
        let [low, high] = tiles.chain(things.map(|thing| cells_around(thing.area()))).reduce(around_both)?;
        Some([low.max(IVec2::ZERO), high.min(all.size().as_ivec2())].into())
    }

    /// The placed things that would be off the level.
    pub fn things_left_out(self, source: &Source, project: &Project, id: &Id) -> Vec<FieldPath> {
        let Some(level) = project.levels.get(id) else { return Vec::new() };
        let (path, motion) = (FieldPath::of_level(id), Motion::by(-self.corner));
        let left_out =
            Placed::each(source, id, level).filter(|thing| !reaches_into(motion.area(thing.area()), self.size));
        left_out.map(|thing| path.join(thing.collection).join(thing.id)).collect()
    }
}

/// The box of the cells that an area or a point touches.
pub(super) fn cells_around([low, high]: [DVec2; 2]) -> [IVec2; 2] {
    [low.floor().as_ivec2(), high.ceil().max(low.floor() + 1.0).as_ivec2()]
}

impl Source {
    /// Gives a level the frame's size, and moves its tiles and every place in it along. Tiles outside are dropped.
    pub fn resize_level(&mut self, project: &Project, id: &Id, frame: Frame) -> Result<(), EditError> {
        let level = project.levels.get(id).ok_or_else(|| EditError(format!("there is no level `{id}`")))?;
        let (key, motion) = (DefKey::new(Kind::Level, id.clone()), Motion::by(-frame.corner));
        self.set(&key.path().join("size"), frame.size.to_array().to_vec())?;
        if frame.corner != IVec2::ZERO {
            self.rewrite(&key, |written| {
                let mut carrier = Carrier::new(motion, [level.graph.scale.0; 2]);
                carrier.carry(Kind::Level.shape(), written);
                carrier.finish()
            })?;
        }
        let mut kept = CellSet::none(level.cells());
        kept.insert_box([frame.corner, frame.corner + frame.size.as_ivec2()]);
        for layer in &level.layers {
            let tiles = self.layer_mut(&LayerKey { level: id.clone(), layer: layer.id.clone() })?;
            if frame.corner == IVec2::ZERO {
                tiles.keep_only(&kept);
            } else {
                let old = std::mem::take(tiles);
                tiles.copy(&old, &kept, motion, frame.size)?;
            }
        }
        Ok(())
    }
}
