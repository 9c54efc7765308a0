//! Growing and cropping a level on any side.

use glam::{DVec2, IVec2, UVec2};

use super::{places::Carrier, things::Placed};
use crate::{
    EditError, FieldPath, Id, Kind, LayerKey, Project, Source,
    tiles::{CellSet, Motion},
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
        let tiles = project.layers_of(id).filter_map(|(_, tiles)| tiles.painted_among(&all).bounds());
        let things = Placed::all(source, id, level).into_iter().filter(|thing| thing.is_within(all.size()));
        let [low, high] = tiles.chain(things.map(|thing| cells_around(thing.area()))).reduce(around_both)?;
        Some([low.max(IVec2::ZERO), high.min(all.size().as_ivec2())].into())
    }

    /// The placed things that would be off the level.
    pub fn things_left_out(self, source: &Source, project: &Project, id: &Id) -> Vec<FieldPath> {
        let Some(level) = project.levels.get(id) else { return Vec::new() };
        let is_out = |thing: &&Placed| !thing.moved(Motion::by(-self.corner), level).is_within(self.size);
        Placed::all(source, id, level).iter().filter(is_out).map(|thing| thing.path(id)).collect()
    }
}

/// The box of the cells that an area or a point touches.
pub(super) fn cells_around([low, high]: [DVec2; 2]) -> [IVec2; 2] {
    [low.floor().as_ivec2(), high.ceil().max(low.floor() + 1.0).as_ivec2()]
}

pub(super) fn around_both(a: [IVec2; 2], b: [IVec2; 2]) -> [IVec2; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Source {
    /// Gives a level the frame's size, and moves its tiles and every place in it along. Tiles outside are dropped.
    pub fn resize_level(&mut self, project: &Project, id: &Id, frame: Frame) -> Result<(), EditError> {
        let (path, missing) = (FieldPath::of_level(id), || EditError(format!("there is no level `{id}`")));
        let (level, old) = project.levels.get(id).zip(self.written(&path).cloned()).ok_or_else(missing)?;
        let (motion, mut moved) = (Motion::by(-frame.corner), old.clone());
        if frame.corner != IVec2::ZERO {
            Carrier { motion, scales: [level.graph.scale.0; 2] }.carry(Kind::Level.shape(), &mut moved);
        }
        self.set(&path.join("size"), frame.size.to_array().to_vec())?;
        self.in_one_go(&path, |source| source.repeat_change(&path, &old, &moved))?;
        let all = CellSet::all(level.cells());
        for layer in &level.layers {
            let tiles = self.layer_mut(&LayerKey { level: id.clone(), layer: layer.id.clone() })?;
            if frame.corner == IVec2::ZERO {
                tiles.keep_only(&all.moved(motion, frame.size));
            } else {
                let old = std::mem::take(tiles);
                tiles.copy(&old, &old.painted_among(&all), motion, frame.size)?;
            }
        }
        Ok(())
    }
}
