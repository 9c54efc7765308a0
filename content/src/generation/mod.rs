//! Layers whose tiles are drawn by weight. They are worked out on resolving, and never stored.
//!
//! A file holds only the seed and the weights, so every choice made here is part of the file format.

mod passages;
mod recipe;

use std::sync::Arc;

use crate::{FieldPath, LayerKey, Problem, Project, limits, tiles::TileLayer};
use recipe::Recipe;

#[derive(Debug)]
pub(crate) struct GeneratedLayer {
    recipe: Recipe,
    /// With the painted cells among them.
    pub tiles: TileLayer,
}

/// Generates the layers whose recipes have changed, from the bottom up. Past the limit it generates none.
///
/// It leaves them as they were if they have more than `most_cells`, and says whether all are up to date.
pub(crate) fn update(project: &mut Project, most_cells: u64) -> Result<bool, Problem> {
    let mut earlier = std::mem::take(&mut project.generated);
    let layers = project.levels.iter().flat_map(|(id, level)| {
        let layers = level.layers.iter().enumerate();
        layers.filter_map(move |(index, layer)| Some((id, level, index, layer.generated.as_ref()?)))
    });
    let mut cells = 0;
    for (id, level, index, _) in layers.clone() {
        cells += level.cells().map(u64::from).iter().product::<u64>();
        if cells > limits::GENERATED_CELLS {
            let path = FieldPath::of_level(id).join("layers").join(index).join("generated");
            let message = format!(
                "a project generates at most {} cells; make a level smaller, or turn a layer into painted tiles",
                limits::GENERATED_CELLS
            );
            return Err(Problem::error(path, message));
        }
    }
    let mut is_current = true;
    for (id, level, index, generator) in layers {
        let key = LayerKey { level: id.clone(), layer: level.layers[index].id.clone() };
        let recipe = Recipe::new(project, id, index, generator);
        let mut known = earlier.remove(&key);
        if known.as_ref().is_none_or(|known| known.recipe != recipe) {
            if cells <= most_cells {
                known = Some(Arc::new(GeneratedLayer { tiles: recipe.generate(), recipe }));
            } else {
                is_current = false;
            }
        }
        project.generated.extend(known.map(|known| (key, known)));
    }
    Ok(is_current)
}
