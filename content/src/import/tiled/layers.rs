//! Tiled's layers. A group is dissolved into its layers, which keep its name.

use glam::DVec2;

use super::Converter;
use crate::{
    FileError,
    defs::{self, Color, LayerImage, Share},
    import::things::point,
    limits,
    tiled::{Block, FLIP_SHIFT, ID_MASK, Layer},
    tiles::{Flips, Slot, Stamp, TileLayer, TileRef},
};

/// Global ids below this are remembered in a table.
const COMMON_IDS: usize = 1 << 20;

impl Converter<'_, '_> {
    /// `group` is what the groups around them do to the layers.
    pub(super) fn add_layers(&mut self, layers: &[Layer], group: &defs::Layer) -> Result<(), FileError> {
        for layer in layers {
            let mut own = self.within(layer, group);
            self.lose_other(&format!("the layer `{}`", layer.name), &layer.other);
            match &*layer.r#type {
                "group" => {
                    own.group = format!("{}/{}", group.group, layer.name).trim_start_matches('/').to_owned();
                    self.add_layers(layer.layers.as_deref().unwrap_or_default(), &own)?;
                }
                "tilelayer" => {
                    let (mut tiles, mut slots) = (TileLayer::default(), Vec::new());
                    for block in layer.blocks(self.stated, self.is_infinite) {
                        self.paint(&block, &mut tiles, &mut slots)
                            .map_err(|cause| self.error_in(layer, &block, cause))?;
                    }
                    self.level.add_layer(own, tiles);
                }
                "imagelayer" => {
                    own.image = Some(LayerImage {
                        image: self.image(self.to.path, &layer.image, &layer.name).map(|image| image.name),
                        at: point(-self.origin),
                        size: None,
                        repeats_across: layer.repeatx == Some(true),
                        repeats_down: layer.repeaty == Some(true),
                        transparent: self.color(&layer.image.transparentcolor),
                    });
                    self.level.add_layer(own, TileLayer::default());
                }
                "objectgroup" => {
                    let shift = DVec2::from(own.offset.map(|axis| axis.0)) - self.origin;
                    let id = self.level.add_layer(own, TileLayer::default());
                    self.add_objects(layer, &id, shift)?;
                }
                other => self.to.lose(format!("the layer `{}`, whose type `{other}` is not known", layer.name)),
            }
        }
        Ok(())
    }

    fn within(&mut self, layer: &Layer, group: &defs::Layer) -> defs::Layer {
        let offset = DVec2::new(layer.offsetx, layer.offsety) / self.cell;
        let offset = match &*layer.r#type {
            "imagelayer" if offset == DVec2::ZERO => DVec2::new(layer.x, layer.y) / self.cell,
            "tilelayer" => offset + DVec2::new(layer.x, layer.y),
            _ => offset,
        };
        let tint = layer.tintcolor.clone().filter(|tint| tint.starts_with('#'));
        if tint != layer.tintcolor {
            self.to.lose(format!("the tint of the layer `{}`, which Tiled ignores too: it lacks its #", layer.name));
        }
        let (tint, mut properties) = (self.color(&tint).unwrap_or(Color::WHITE), group.properties.clone());
        properties.0.extend(self.properties(&layer.properties, &layer.class).0);
        defs::Layer {
            name: layer.name.clone(),
            visible: layer.visible && group.visible,
            locked: layer.locked || group.locked,
            opacity: Share(layer.opacity.clamp(0.0, 1.0) * group.opacity.0),
            tint: group.tint.times(tint),
            offset: point(offset + DVec2::from(group.offset.map(|axis| axis.0))),
            parallax: [layer.parallaxx * group.parallax[0], layer.parallaxy * group.parallax[1]],
            group: group.group.clone(),
            properties,
            ..Default::default()
        }
    }

    /// `slots` remembers the slot of each global id.
    fn paint(&mut self, block: &Block, tiles: &mut TileLayer, slots: &mut Vec<Slot>) -> Result<(), String> {
        let (left, mut row) = (block.corner[0] - self.origin.x as i64, Vec::new());
        block.read(|y, ids| {
            row.clear();
            for &global in ids {
                let id = (global & ID_MASK) as usize;
                let slot = match slots.get(id) {
                    Some(&known) if known != Slot::EMPTY => known,
                    _ if id == 0 => Slot::EMPTY,
                    _ => self.new_slot(id, tiles, slots)?,
                };
                row.push(if id == 0 { slot } else { slot.with_flips(Flips::from_bits(global >> FLIP_SHIFT)) });
            }
            let Some((first, last)) =
                row.iter().position(|slot| *slot != Slot::EMPTY).zip(row.iter().rposition(|slot| *slot != Slot::EMPTY))
            else {
                return Ok(());
            };
            let [x, end, y] = [left + first as i64, left + last as i64, y - self.origin.y as i64];
            if [x, end, y].iter().any(|index| !(0..limits::MAP_SIDE.into()).contains(index)) {
                return Err("a chunk lies outside the map, which is not infinite".to_owned());
            }
            tiles.set_row([x as u32, y as u32], &row[first..=last]);
            Ok(())
        })
    }

    #[cold]
    fn new_slot(&mut self, id: usize, tiles: &mut TileLayer, slots: &mut Vec<Slot>) -> Result<Slot, String> {
        let (sheet, cell) = self.picture(id as u32)?;
        let slot =
            tiles.slot_for(Some(&Stamp::from(TileRef::Sheet(sheet.id.clone(), cell)))).map_err(|error| error.0)?;
        if id < COMMON_IDS {
            slots.resize(slots.len().max(id + 1), Slot::EMPTY);
            slots[id] = slot;
        }
        Ok(slot)
    }
}
