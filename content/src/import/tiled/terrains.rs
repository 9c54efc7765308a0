//! Tiled's terrain sets. Each colour becomes a tile, with which the pictures are marked.

use serde_json::json;

use super::{Converter, tilesets::Sheet};
use crate::{
    Id,
    defs::{Marks, TileId},
    import::tilesets::cell_of,
    tiled::{Tileset, WANG_PARTS, WangColor},
};

type Parts = [Option<TileId>; 9];

impl Converter<'_, '_> {
    pub(super) fn add_terrains(&mut self, sheet: &mut Sheet, given: &Tileset) -> Result<(), String> {
        let mut taken = Vec::new();
        let corners = self.tiles_for(sheet, "terrain", given.terrains.as_deref().unwrap_or_default(), &mut taken)?;
        for (tile, terrain) in given.tiles.iter().filter_map(|tile| Some((tile, tile.terrain.as_ref()?))) {
            let mut parts = Parts::default();
            for (part, number) in Marks::CORNERS.into_iter().zip(terrain) {
                parts[part] = usize::try_from(*number).ok().and_then(|index| corners.get(index)).cloned();
            }
            self.mark(sheet, tile.id, parts)?;
        }
        for set in &given.wangsets {
            let lists = [&set.colors, &set.edgecolors, &set.cornercolors];
            let [both, edges, corners] = lists.map(|colors| self.tiles_for(sheet, &set.name, colors, &mut taken));
            let (both, apart) = (both?, [edges?, corners?]);
            for tile in &set.wangtiles {
                let mut parts = Parts::default();
                for (index, (part, number)) in WANG_PARTS.into_iter().zip(&tile.wangid).enumerate() {
                    let colors = if both.is_empty() { &apart[index % 2] } else { &both };
                    parts[part] = number.checked_sub(1).and_then(|index| colors.get(index as usize)).cloned();
                }
                if tile.other.values().any(|is_flipped| *is_flipped == true) {
                    self.to.lose(format!("the flipped tiles of the terrain set `{}`", set.name));
                } else {
                    self.mark(sheet, tile.tileid, parts)?;
                }
            }
            self.lose_other(&format!("the terrain set `{}`", set.name), &set.other);
        }
        Ok(())
    }

    fn tiles_for(
        &mut self,
        sheet: &Sheet,
        set: &str,
        colors: &[WangColor],
        taken: &mut Vec<Id>,
    ) -> Result<Vec<TileId>, String> {
        let tile_for = |color: &WangColor| {
            let name = if color.name.is_empty() { set } else { &color.name };
            self.lose_other(&format!("the terrain `{name}`"), &color.other);
            if color.probability != 1.0 {
                self.to.lose(format!("the probability of the terrain `{name}`"));
            }
            let id = Id::from_name(&format!("{} {name}", sheet.id)).unused(|id| taken.contains(id));
            taken.push(id.clone());
            self.to.ensure_tile(id, json!({"name": name})).map_err(|error| error.0)
        };
        colors.iter().map(tile_for).collect()
    }

    fn mark(&mut self, sheet: &mut Sheet, index: u32, mut parts: Parts) -> Result<(), String> {
        let count = |parts: &Parts, among: &[usize], id: &TileId| {
            among.iter().filter(|&&part| parts[part].as_ref() == Some(id)).count()
        };
        // Tiled marks no middle. It shows what most of the edges do.
        let edges = Marks::EDGES.iter().filter_map(|&part| parts[part].clone());
        parts[Marks::CENTRE] = edges.max_by_key(|id| count(&parts, &Marks::EDGES, id));
        let tile = sheet.tileset.tiles.entry(cell_of(index, sheet.columns)?).or_default();
        if tile.marks != Marks::default() {
            self.to.lose(format!("the further terrains of tiles in `{}` that are in several sets", sheet.tileset.name));
            return Ok(());
        }
        let filling = parts[0].clone().filter(|id| count(&parts, &Marks::CORNERS, id) == 4);
        tile.means = tile.means.take().or(parts[Marks::CENTRE].clone()).or(filling);
        tile.marks.all_mut().into_iter().zip(parts).for_each(|(mark, part)| *mark = part);
        Ok(())
    }
}
