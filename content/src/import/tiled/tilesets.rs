//! Tiled's tilesets: sheets, and collections of images.

use std::{collections::HashMap, path::Path, rc::Rc};

use glam::{DVec2, UVec2};

use super::{Converter, error_at};
use crate::{
    FileError, Id,
    defs::{self, Amount, Crop, Frame, Pixels, Seconds, SheetTile},
    import::{beside, images::Image, tilesets::cell_of},
    tiled::{self, Property, Tile, Tileset},
    tiles::SheetCell,
};

/// A tileset as it stands in the project.
pub(super) struct Sheet {
    pub id: Id,
    pub tileset: defs::Tileset,
    pub columns: u32,
    /// The point of a tile object that its place is, in shares of its size.
    pub alignment: DVec2,
    /// The rows of its sheet, if that is known.
    rows: Option<u32>,
    /// Those of its loose images.
    sizes: HashMap<SheetCell, [u32; 2]>,
}

impl Sheet {
    pub fn size_of(&self, cell: SheetCell) -> DVec2 {
        UVec2::from(self.sizes.get(&cell).copied().unwrap_or(self.tileset.tile_size.map(|side| side.0))).as_dvec2()
    }
}

fn alignment(name: &str) -> DVec2 {
    let share = |first, last| {
        if name.contains(first) {
            0.0
        } else if name.contains(last) {
            1.0
        } else {
            0.5
        }
    };
    if name == "unspecified" { DVec2::Y } else { DVec2::new(share("left", "right"), share("top", "bottom")) }
}

impl Converter<'_, '_> {
    /// The picture with a global id that has no flips.
    pub(super) fn picture(&mut self, id: u32) -> Result<(Rc<Sheet>, SheetCell), String> {
        let found = self.sheets.iter().rfind(|(first, _)| *first <= id).cloned();
        let (first, sheet) = found.ok_or_else(|| format!("tile {id} is in no tileset"))?;
        let cell = cell_of(id - first, sheet.columns)?;
        if sheet.rows.is_some_and(|rows| u32::from(cell.row) >= rows) && !sheet.sizes.contains_key(&cell) {
            self.to
                .lose(format!("tiles that the tileset `{}` does not have, which are placeholders", sheet.tileset.name));
        }
        Ok((sheet, cell))
    }

    /// The tileset that stands in `file`, or that is named there.
    pub(super) fn sheet(&mut self, file: &Path, tileset: &Tileset) -> Result<Rc<Sheet>, FileError> {
        let Some(name) = &tileset.source else {
            return self.add_sheet(file, tileset).map_err(|cause| error_at(file, tileset.line, cause));
        };
        // Tiled carries this one inside itself.
        if name.starts_with(":/") || name.starts_with("qrc:") {
            let own =
                Tileset { name: "Automap".into(), tilewidth: Some(32), tileheight: Some(32), ..Tileset::default() };
            return self.sheet(file, &own);
        }
        let path = beside(file, name);
        let path = path.canonicalize().map_err(|error| {
            error_at(file, tileset.line, format!("its tileset {} cannot be read: {error}", path.display()))
        })?;
        if !self.external.contains_key(&path) {
            let sheet = self.sheet(&path, &Tileset { source: None, ..tiled::read(&path, "tileset")? })?;
            self.external.insert(path.clone(), sheet);
        }
        Ok(self.external[&path].clone())
    }

    /// `name` is given to an image that has no file.
    pub(super) fn image(&mut self, file: &Path, image: &tiled::Image, name: &str) -> Option<Image> {
        let copied = match (image.image.as_deref().filter(|path| !path.is_empty()), &image.imagedata) {
            (Some(path), _) => self.to.image(&beside(file, path)),
            (_, data) => {
                let bytes = tiled::unpack_base64(data.as_ref()?).map_err(Into::into);
                self.to.image_from(Path::new(&format!("{}.png", Id::from_name(name))), bytes)
            }
        };
        Some(Image { size: copied.size.or(image.imagewidth.zip(image.imageheight).map(Into::into)), ..copied })
    }

    fn add_sheet(&mut self, file: &Path, given: &Tileset) -> Result<Rc<Sheet>, String> {
        let name = &given.name;
        let tile_size = given
            .tilewidth
            .zip(given.tileheight)
            .ok_or(format!("tileset `{name}` needs a tilewidth and a tileheight"))?;
        let image = self.image(file, &given.image, name);
        let tileset = defs::Tileset {
            name: name.clone(),
            image: image.as_ref().map(|image| image.name.clone()),
            tile_size: [tile_size.0, tile_size.1].map(|side| Pixels(side.clamp(1, crate::limits::IMAGE_SIDE))),
            margin: Pixels(given.margin),
            spacing: Pixels(given.spacing),
            transparent: self.color(&given.image.transparentcolor),
            offset: given.tileoffset.as_ref().map_or([0; 2], |offset| [offset.x as i32, offset.y as i32]),
            properties: self.properties(&given.properties, &given.class),
            ..Default::default()
        };
        // Tiled numbers the tiles by the image as it is now.
        let grid =
            image.as_ref().map_or(Some([defs::Tileset::LOOSE_COLUMNS, 0]), |image| Some(tileset.grid(image.size?)));
        let stated = given.columns.filter(|columns| *columns > 0 && image.is_some());
        let columns = grid.map(|[columns, _]| columns).or(stated).unwrap_or(defs::Tileset::LOOSE_COLUMNS).max(1);
        if let Some(stated) = stated.filter(|stated| *stated != columns) {
            self.to.lose(format!("the {stated} columns of the tileset `{name}`, whose image has {columns}; if tiles have moved, save the map in Tiled again"));
        }
        let alignment = alignment(given.objectalignment.as_deref().unwrap_or("unspecified"));
        let (rows, sizes) = (grid.map(|[_, rows]| rows), HashMap::new());
        let mut sheet = Sheet { id: Id::default(), tileset, columns, alignment, rows, sizes };
        for tile in &given.tiles {
            self.add_tile(file, &mut sheet, tile)?;
        }
        for (id, values) in given.tileproperties.iter().flatten() {
            let cell = cell_of(id.parse().map_err(|_| format!("`{id}` is not a tile number"))?, columns)?;
            sheet.tileset.tiles.entry(cell).or_default().properties =
                self.properties(&Property::all_in(values.clone()), &None);
        }
        let cell = self.cell.as_uvec2().to_array();
        let fills_cells = sheet.sizes.values().all(|size| *size == cell)
            && (sheet.tileset.tile_size.map(|side| side.0), sheet.tileset.offset) == (cell, [0; 2])
            && cell[0] == cell[1];
        sheet.tileset.own_size = !fills_cells && given.tilerendersize.as_deref() != Some("grid");
        sheet.id = self.to.tileset_id(&sheet.tileset);
        self.add_terrains(&mut sheet, given)?;
        sheet.tileset.tiles.retain(|_, tile| *tile != SheetTile::default());
        self.to.put_tileset(&sheet.id, &sheet.tileset).map_err(|error| error.0)?;
        self.lose_other(&format!("the tileset `{name}`"), &given.other);
        Ok(Rc::new(sheet))
    }

    fn add_tile(&mut self, file: &Path, sheet: &mut Sheet, tile: &Tile) -> Result<(), String> {
        let (cell, name) = (cell_of(tile.id, sheet.columns)?, &sheet.tileset.name);
        let image = self.image(file, &tile.image, &format!("{name} {}", tile.id));
        let crop = tile.width.zip(tile.height).filter(|(width, height)| image.is_some() && *width > 0 && *height > 0);
        let size = crop.map(<[u32; 2]>::from).or(image.as_ref().and_then(|image| image.size));
        sheet.sizes.extend(image.iter().map(|_| (cell, size.unwrap_or(sheet.tileset.tile_size.map(|side| side.0)))));
        let frame = |frame: &tiled::Frame| {
            let SheetCell { column, row } = cell_of(frame.tileid, sheet.columns)?;
            // Tiled stops at a frame that takes no time.
            let time = if frame.duration == 0 { 86_400.0 } else { (f64::from(frame.duration) / 1000.0).min(86_400.0) };
            Ok(Frame { picture: [column, row], time: Seconds(time) })
        };
        let class = tile.class.clone().or(tile.r#type.clone()).unwrap_or_default();
        let mut properties = self.properties(&tile.properties, &None);
        let converted = SheetTile {
            means: self.to.take_meaning(&mut properties).or(self.to.tile_named(&class)),
            weight: Amount(tile.probability.unwrap_or(1.0).clamp(0.0, 1e9)),
            frames: tile.animation.iter().map(frame).collect::<Result<_, String>>()?,
            image: image.map(|image| image.name),
            crop: crop.map(|(width, height)| Crop {
                at: [tile.x, tile.y].map(|start| Pixels(start.unwrap_or(0))),
                size: [width, height].map(Pixels),
            }),
            class,
            properties,
            ..Default::default()
        };
        self.lose_other(&format!("tiles in `{name}`"), &tile.other);
        sheet.tileset.tiles.insert(cell, converted);
        Ok(())
    }
}
