//! Layers whose tiles are drawn by weight. They are worked out on resolving, and never stored.
//!
//! A file holds only the seed and the weights, so every choice made here is part of the file format.

mod passages;
mod recipe;

use std::sync::Arc;

use crate::{DefKey, Kind, LayerKey, Problem, Project, limits, tiles::TileLayer};
use recipe::Recipe;

#[derive(Debug)]
pub(crate) struct GeneratedLayer {
    recipe: Recipe,
    /// With the painted cells among them.
    pub tiles: TileLayer,
}

/// Generates the layers whose recipes have changed, from the bottom up. Fails at the first that is past the limit.
pub(crate) fn update(project: &mut Project) -> Result<(), Problem> {
    let mut earlier = std::mem::take(&mut project.generated);
    let mut cells = 0;
    for (id, level) in &project.levels {
        for (index, layer) in level.layers.iter().enumerate() {
            let Some(generator) = &layer.generated else { continue };
            cells += level.cells().map(u64::from).iter().product::<u64>();
            if cells > limits::GENERATED_CELLS {
                let path = DefKey::new(Kind::Level, id.clone()).path().join("layers").join(index).join("generated");
                let message = format!(
                    "a project generates at most {} cells; make a level smaller, or turn a layer into painted tiles",
                    limits::GENERATED_CELLS
                );
                return Err(Problem::error(path, message));
            }
            let key = LayerKey { level: id.clone(), layer: layer.id.clone() };
            let recipe = Recipe::new(project, id, index, generator);
            let current = earlier.remove(&key).filter(|known| known.recipe == recipe);
            let generated = current.unwrap_or_else(|| Arc::new(GeneratedLayer { tiles: recipe.generate(), recipe }));
            project.generated.insert(key, generated);
        }
    }
    Ok(())
}
