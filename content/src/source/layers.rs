//! Whose tiles a layer has. A level that extends or patches another has that one's, until it paints the layer itself.

use std::collections::BTreeMap;

use super::{EditError, LayerKey, Source};
use crate::{DefKey, Id, Kind, tiles::TileLayer};

impl LayerKey {
    pub(super) fn in_level(&self, level: &Id) -> Self {
        Self { level: level.clone(), layer: self.layer.clone() }
    }

    fn definition(&self) -> DefKey {
        DefKey::new(Kind::Level, self.level.clone())
    }
}

#[doc(hidden)]
impl Source {
    fn painted(&self, key: &LayerKey) -> Option<&TileLayer> {
        self.layers.get(key).filter(|layer| layer.find(|_| true).is_some())
    }

    fn tiles_in_force(&self, key: &LayerKey) -> Option<&TileLayer> {
        let mut level = key.definition();
        while let Some(stack) = self.composition().made.get(&level) {
            if let Some(tiles) = stack.parts().rev().find_map(|part| self.painted(&key.in_level(&part.key.id))) {
                return Some(tiles);
            }
            level = stack.parent.as_ref()?.0.clone();
        }
        self.layers.get(&key.in_level(&level.id))
    }

    /// The painted tiles of every level.
    pub(crate) fn layers_in_force(&self) -> BTreeMap<LayerKey, TileLayer> {
        let (composition, mut layers) = (self.composition(), self.layers.clone());
        layers.retain(|key, _| {
            !composition.hidden.contains(&key.definition()) && composition.order.rank(key.level.owner()).is_some()
        });
        for (level, stack) in composition.made.iter().take_while(|(key, _)| key.kind == Kind::Level) {
            let listed = stack.value()["layers"].as_array().into_iter().flatten();
            let listed: Vec<Id> = listed.filter_map(|layer| Id::new(layer["id"].as_str()?).ok()).collect();
            // A layer that a mod has taken off the list is no mistake of the level's.
            layers.retain(|key, _| key.level != level.id || stack.stages.len() == 1 || listed.contains(&key.layer));
            for key in listed.into_iter().map(|layer| LayerKey { level: level.id.clone(), layer }) {
                layers.extend(self.tiles_in_force(&key).map(|tiles| (key.clone(), tiles.clone())));
            }
        }
        layers
    }

    /// The tiles of a layer, ready to paint on.
    pub fn layer_mut(&mut self, key: &LayerKey) -> Result<&mut TileLayer, EditError> {
        let home = self.home_of(key)?;
        if (home != *key || self.composition().made.contains_key(&key.definition()))
            && let Some(tiles) = self.tiles_in_force(key).cloned()
        {
            self.layers.insert(home.clone(), tiles);
        }
        Ok(self.layers.entry(home).or_default())
    }

    /// Where paint on a layer is kept. This makes the edited mod's patch of the level, if that is the place.
    pub(super) fn home_of(&mut self, key: &LayerKey) -> Result<LayerKey, EditError> {
        let (level, mut home) = (key.definition(), key.clone());
        let is_plain = !self.composition().made.contains_key(&level) && !self.is_out_of_reach(key.level.owner());
        if !is_plain && self.value_of(&level).is_some() {
            let stack = self.stack_to_edit(&level);
            let within_reach: Vec<_> =
                stack.parts().filter(|part| !self.is_out_of_reach(part.file.id.owner())).collect();
            let has_tiles = within_reach.iter().rfind(|part| self.painted(&key.in_level(&part.key.id)).is_some());
            let part = *has_tiles.unwrap_or(&within_reach[0]);
            if !self.defs.contains_key(&part.file) {
                self.store(vec![part.clone()]).map_err(EditError)?;
            }
            home = key.in_level(&part.key.id);
        }
        self.require_readable(&home.file_prefix())?;
        Ok(home)
    }
}
