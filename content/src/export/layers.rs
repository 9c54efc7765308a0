//! A layer becomes up to three of Tiled's: its image, its tiles and its objects.

use std::{collections::HashMap, io::Write};

use base64::Engine;

use super::{Exporter, Form};
use crate::{
    LayerKey,
    art::{AutoTiler, Picture, Quarter},
    defs::{self, Color, pixels_of},
    tiled::{Data, FLIP_SHIFT, Layer, Object, color_text},
    tiles::{Flips, Slot, TileLayer},
};

/// A larger layer is compressed, and a smaller one stays readable.
const MOST_IN_CSV: usize = 256 * 256;

impl Exporter<'_> {
    pub(super) fn layers(&mut self) -> Result<Vec<Layer>, String> {
        let mut top = Vec::new();
        for layer in &self.level.layers {
            let parts = self.parts_of(layer)?;
            let mut holder = &mut top;
            for name in layer.group.split('/').filter(|name| !name.is_empty()).take(crate::limits::NESTING / 2) {
                if !holder.last().is_some_and(|last: &Layer| last.r#type == "group" && last.name == name) {
                    holder.push(self.layer("group", &defs::Layer { name: name.into(), ..Default::default() }));
                }
                let last = holder.len() - 1;
                holder = holder[last].layers.get_or_insert_default();
            }
            holder.extend(parts);
        }
        let named = |name: &str| defs::Layer { name: name.into(), ..Default::default() };
        let decorations = self.decorations(None)?;
        top.extend(self.object_layer(&named("Decorations"), decorations, Vec::new()));
        for (name, things) in self.things() {
            top.extend(self.object_layer(&named(&name), Vec::new(), things));
        }
        Ok(top)
    }

    fn layer(&mut self, kind: &str, layer: &defs::Layer) -> Layer {
        let offset = pixels_of(layer.offset, self.level.cell_size());
        self.next_layer += 1;
        Layer {
            r#type: kind.into(),
            id: Some(self.next_layer - 1),
            name: layer.id.title(&layer.name),
            visible: layer.visible,
            locked: layer.locked,
            opacity: layer.opacity.0,
            tintcolor: (layer.tint != Color::WHITE).then(|| color_text(layer.tint)),
            offsetx: offset.x,
            offsety: offset.y,
            parallaxx: layer.parallax[0],
            parallaxy: layer.parallax[1],
            properties: self.properties(&layer.properties),
            ..Layer::default()
        }
    }

    /// Objects that are not art are hidden, so that the map's picture is the level's.
    fn object_layer(&mut self, layer: &defs::Layer, mut art: Vec<Object>, others: Vec<Object>) -> Option<Layer> {
        let (has_art, offset) = (!art.is_empty(), pixels_of(layer.offset, self.level.cell_size()));
        art.extend(others.into_iter().map(|object| Object { visible: Some(!has_art), ..object }));
        art.iter_mut().for_each(|object| (object.x, object.y) = (object.x - offset.x, object.y - offset.y));
        (!art.is_empty()).then(|| Layer {
            visible: layer.visible && has_art,
            draworder: Some("index".into()),
            objects: Some(art),
            ..self.layer("objectgroup", layer)
        })
    }

    fn parts_of(&mut self, layer: &defs::Layer) -> Result<Vec<Layer>, String> {
        let mut parts = Vec::new();
        if let Some((image, picture)) = layer.image.as_ref().and_then(|image| Some((image, Picture::of_layer(image)?)))
        {
            // An image layer has no size of its own, and moving it would enlarge the map's picture.
            if image.size.is_some() || image.at != defs::Point::default() {
                let copies = self.copies_of(layer, image, &picture)?;
                parts.extend(self.object_layer(layer, copies, Vec::new()));
            } else {
                let [repeatx, repeaty] =
                    [image.repeats_across, image.repeats_down].map(|repeats| repeats.then_some(true));
                // Tiled 1.8.2 does not read the repeating from JSON, so there the image itself covers the level.
                let covering = if self.form == Form::Json { self.covering_file(image, &picture)? } else { None };
                let image = covering.map_or_else(|| self.picture_file(&picture, Color::WHITE), Ok)?;
                parts.push(Layer { image, repeatx, repeaty, ..self.layer("imagelayer", layer) });
            }
        }
        let (art, notes) = (self.decorations(Some(&layer.id))?, self.notes(Some(&layer.id)));
        let tiles = self
            .project
            .tiles_of(&LayerKey { level: self.id.clone(), layer: layer.id.clone() })
            .cloned()
            .unwrap_or_default();
        if tiles.palette().len() > 0 || (parts.is_empty() && art.is_empty() && notes.is_empty()) {
            parts.push(self.tile_layer(layer, &tiles).map_err(|error| error.to_string())?);
        }
        parts.extend(self.object_layer(layer, art, notes));
        Ok(parts)
    }

    fn tile_layer(&mut self, layer: &defs::Layer, tiles: &TileLayer) -> std::io::Result<Layer> {
        let ([width, height], ids) = (self.level.cells(), self.ids(tiles));
        let (encoding, compression, data) = if ids.len() <= MOST_IN_CSV {
            ("csv", None, Data::Ids(ids))
        } else {
            let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
            for row in ids.chunks(width as usize) {
                packed.write_all(&row.iter().flat_map(|id| id.to_le_bytes()).collect::<Vec<_>>())?;
            }
            (
                "base64",
                Some("zlib".into()),
                Data::Text(base64::engine::general_purpose::STANDARD.encode(packed.finish()?)),
            )
        };
        let (width, height, encoding) = (Some(width), Some(height), Some(encoding.into()));
        Ok(Layer { width, height, encoding, compression, data: Some(data), ..self.layer("tilelayer", layer) })
    }

    /// The global id of every cell, row by row.
    fn ids(&mut self, tiles: &TileLayer) -> Vec<u32> {
        let (size, auto_tiler) = (self.level.cells(), AutoTiler::new(self.project, tiles));
        let plain = || tiles.palette().map(|tile| (tile.clone(), Color::WHITE)).collect();
        let looks: Vec<_> = auto_tiler.as_ref().map_or_else(plain, |auto| auto.looks().to_vec());
        let mut known = HashMap::<_, _, foldhash::fast::RandomState>::default();
        let mut ids = Vec::with_capacity(size[0] as usize * size[1] as usize);
        let mut add = |slot: Slot, quarters: Option<[Quarter; 4]>| {
            let whole = slot.palette_index().map(|top| [Quarter { top: top as u32, under: None }; 4]);
            let Some(shown) = quarters.or(whole) else { return ids.push(0) };
            let look = |index: u32| looks[index as usize].clone();
            let id =
                *known.entry(shown).or_insert_with(|| self.cell_id(shown.map(|it| (look(it.top), it.under.map(look)))));
            ids.push(id | if quarters.is_none() { flip_bits(slot.flips()) } else { 0 });
        };
        match auto_tiler {
            Some(auto) => auto.visit(tiles, size, [0..size[0], 0..size[1]], |_, slot, quarters| add(slot, quarters)),
            None => {
                let mut row = vec![Slot::EMPTY; size[0] as usize];
                for y in 0..size[1] {
                    tiles.read_row([0, y], 1, &mut row);
                    row.iter().for_each(|slot| add(*slot, None));
                }
            }
        }
        ids
    }
}

fn flip_bits(flips: Flips) -> u32 {
    (0..3).map(|bit| u32::from(flips.has(Flips::from_bits(1 << bit))) << (FLIP_SHIFT + bit)).sum()
}
