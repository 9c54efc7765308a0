//! LDtk's layers. A cell holds one tile here, so tiles that are stacked go on further layers.

use std::collections::HashMap;

use glam::{DVec2, IVec2, UVec2};
use serde_json::json;

use super::{
    Converter,
    model::{Layer, LayerDefinition},
};
use crate::{
    Id,
    defs::{self, Color, Decoration, Share, TilesetId},
    import::{
        level::Draft,
        things::{Thing, extent, point, thing_id},
    },
    tiles::{Flips, SheetCell, Stamp, TileLayer, TileRef},
};

/// Tiles that are stacked deeper than this are decorations.
const DEEPEST: u8 = 8;

/// Layers from the bottom up, and the tiles that fit no cell, each with the layer that it is drawn over.
type Stack = (Vec<TileLayer>, Vec<(u8, Decoration)>);

impl Converter<'_, '_> {
    pub(super) fn add_layer(&mut self, draft: &mut Draft, size: UVec2, layer: &Layer) -> Result<(), String> {
        let definition = self.defs.layers.iter().find(|definition| definition.uid == layer.layer_def_uid);
        let definition = definition.ok_or("the project does not define it")?;
        let parallax = [definition.parallax_factor_x, definition.parallax_factor_y];
        if definition.parallax_scaling && parallax != [0.0; 2] {
            self.to.lose(format!("the scaling of the layer `{}` by its parallax", layer.identifier));
        }
        let mut common = defs::Layer {
            name: layer.identifier.clone(),
            visible: layer.visible,
            opacity: Share(layer.opacity.clamp(0.0, 1.0)),
            offset: point(self.in_tiles(DVec2::new(layer.offset_x, layer.offset_y))),
            parallax: parallax.map(|factor| 1.0 - factor),
            ..Default::default()
        };
        if layer.kind == "Entities" {
            return Ok(());
        }
        let (stack, decorations) = self.stack(size, layer, definition)?;
        if layer.kind == "IntGrid" {
            // Where the values have art, they only give it a meaning.
            let values = self.values(size, layer, definition)?;
            draft.add_layer(defs::Layer { visible: layer.visible && stack.is_empty(), ..common.clone() }, values);
            common.name += " art";
        } else if stack.is_empty() {
            draft.add_layer(common.clone(), TileLayer::default());
        }
        let mut ids = Vec::new();
        for (depth, tiles) in (1..).zip(stack) {
            let name = if depth == 1 { common.name.clone() } else { format!("{} {depth}", common.name) };
            ids.push(draft.add_layer(defs::Layer { name, ..common.clone() }, tiles));
        }
        for (depth, decoration) in decorations {
            let id = thing_id(format!("{}_{}", definition.uid, decoration.order));
            draft
                .things
                .push(Thing::decoration(id, Decoration { layer: ids[usize::from(depth)].to_string(), ..decoration }));
        }
        Ok(())
    }

    /// An integer grid, with a tile for each value.
    fn values(&mut self, size: UVec2, layer: &Layer, definition: &LayerDefinition) -> Result<TileLayer, String> {
        let (mut tiles, mut slots) = (TileLayer::default(), HashMap::new());
        for (number, value) in layer.values() {
            let slot = match slots.get(&value) {
                Some(&slot) => slot,
                None => {
                    let stamp = Stamp::from(TileRef::Tile(self.tile_for(layer, definition, value)?));
                    *slots.entry(value).or_insert(tiles.slot_for(Some(&stamp)).map_err(|error| error.0)?)
                }
            };
            let at = UVec2::new(number % layer.columns.max(1), number / layer.columns.max(1)).as_dvec2();
            let [start, end] =
                [at, at + 1.0].map(|corner| self.in_tiles(corner * f64::from(layer.grid)).round().as_uvec2().min(size));
            (start.y..end.y).for_each(|y| tiles.set_run(start.x..end.x, y, slot));
        }
        Ok(tiles)
    }

    fn tile_for(&mut self, layer: &Layer, definition: &LayerDefinition, value: u32) -> Result<Id, String> {
        let given =
            (1..).zip(&definition.int_grid_values).find(|(place, given)| given.value.unwrap_or(*place) == value);
        let name = given.and_then(|(_, given)| given.identifier.clone()).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("{} {value}", layer.identifier));
        let color = given.and_then(|(_, given)| Color::try_from(given.color.clone()).ok()).unwrap_or(Color::WHITE);
        let tile = self
            .to
            .tile_named(&name)
            .map_or_else(|| self.to.ensure_tile(Id::from_name(&name), json!({"color": color})), Ok);
        Ok(tile.map_err(|error| error.0)?.0)
    }

    fn stack(&mut self, size: UVec2, layer: &Layer, definition: &LayerDefinition) -> Result<Stack, String> {
        let (mut stack, mut decorations) = (Vec::<TileLayer>::new(), Vec::new());
        if layer.tiles().next().is_none() {
            return Ok((stack, decorations));
        }
        let uid = layer.tileset.or(definition.tileset_def_uid).or(definition.auto_tileset_def_uid);
        let tileset = self
            .defs
            .tilesets
            .iter()
            .find(|tileset| Some(tileset.uid) == uid)
            .ok_or("its tileset is not in the project")?;
        let (id, side, cell) = (self.tileset_id(tileset)?, f64::from(tileset.tile_grid_size), f64::from(self.cell));
        let pivot = DVec2::new(definition.tile_pivot_x, definition.tile_pivot_y) * (f64::from(layer.grid) - side);
        // For each cell, how many layers have something drawn over it.
        let mut depths = vec![0u8; size.element_product() as usize];
        for (order, tile) in (0..).zip(layer.tiles()) {
            let picture = tile
                .src
                .map(|start| (start.saturating_sub(tileset.padding) / tileset.pitch()).min(u16::MAX.into()) as u16);
            let corner = (IVec2::from(tile.px).as_dvec2() + pivot) / cell;
            let [start, end] =
                [corner.floor(), (corner + side / cell).ceil()].map(|corner| corner.as_uvec2().min(size));
            let covered = (start.y..end.y).flat_map(|y| (start.x..end.x).map(move |x| (y * size.x + x) as usize));
            let below = covered.clone().map(|index| depths[index]).max().unwrap_or(0);
            // A tile stands on the bottom left of its cell.
            let home = corner + DVec2::Y * (side / cell - 1.0);
            let fits = home == home.as_uvec2().min(size - 1).as_dvec2() && tile.a >= 1.0 && below < DEEPEST;
            let depth = if fits { below } else { below.saturating_sub(1) };
            covered.for_each(|index| depths[index] = depth + 1);
            stack.resize(stack.len().max(usize::from(depth) + 1), TileLayer::default());
            let (mirrored, upside_down) = (tile.f & 1 != 0, tile.f & 2 != 0);
            if fits {
                let flips = Flips::from_bits(u32::from(mirrored) << 2 | u32::from(upside_down) << 1);
                let tiles = &mut stack[usize::from(depth)];
                let slot =
                    tiles.slot_for(Some(&Stamp { tile: TileRef::Sheet(id.clone(), SheetCell::from(picture)), flips }));
                tiles.set(home.as_uvec2().into(), slot.map_err(|error| error.0)?);
            } else {
                let decoration = Decoration {
                    tileset: TilesetId(id.clone()),
                    at: point(corner + DVec2::new(layer.offset_x, layer.offset_y) / cell),
                    size: extent(DVec2::splat(side / cell)),
                    opacity: Share(tile.a.clamp(0.0, 1.0)),
                    ..Decoration { picture, mirrored, upside_down, order, ..Default::default() }
                };
                decorations.push((depth, decoration));
            }
        }
        Ok((stack, decorations))
    }
}
