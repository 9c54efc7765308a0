//! Starting a generated layer, drawing it anew and making it an ordinary one.

use sandtable_content::{FieldPath, Id, Project, defs::Layer};
use serde_json::{Value, json};

use crate::editor::Editor;

/// The seeds that the slider reaches.
const SEEDS: std::ops::RangeInclusive<u32> = 1..=999;

/// Mostly the plainest open tile, with a solid one and an open one of another sort if the project has them.
pub(crate) fn first_generator(project: &Project) -> Value {
    let open = || project.tiles.iter().filter(|(_, tile)| !tile.solid);
    let plain = open().min_by_key(|(_, tile)| (!tile.buildable, tile.speed.0 != 1.0)).map(|(id, _)| id);
    let rough = open().map(|(id, _)| id).find(|&id| Some(id) != plain);
    let solid = project.tiles.iter().find(|(_, tile)| tile.solid).map(|(id, _)| id);
    let entry = |(tile, weight): (Option<&Id>, u32)| Some(json!({"tile": tile?, "weight": weight}));
    let tiles: Vec<Value> = [(plain, 7), (solid, 2), (rough, 1)].into_iter().filter_map(entry).collect();
    json!({"fallback": plain, "tiles": tiles})
}

impl Editor {
    /// The layer of the open level that has its generator at `path`.
    pub fn layer_generated_at(&self, path: &FieldPath) -> Option<Layer> {
        let index: usize = path.parent().last().parse().ok().filter(|_| path.starts_with(&self.level_path()))?;
        self.level()?.layers.get(index).cloned()
    }

    pub fn draw_new_seed(&mut self, path: &FieldPath, present: Option<u32>) {
        let seed = std::iter::repeat_with(|| fastrand::u32(SEEDS)).find(|&seed| Some(seed) != present);
        self.edit("Draw a new seed", |source| source.set(&path.join("seed"), seed));
    }

    pub fn paint_generated(&mut self, layer: &Layer) {
        let (project, key) = (self.document.checked().project().clone(), self.layer_key(&layer.id));
        self.edit("Turn a layer into painted tiles", |source| source.paint_generated(&project, &key));
    }
}
