//! Tiled's objects. One with a picture is a decoration, and its class may make any of them something to play with.

use std::rc::Rc;

use glam::{DVec2, IVec2};

use super::{Converter, error_at, tilesets::Sheet};
use crate::{
    FileError, Id,
    defs::{Corners, Decoration, Degrees, Note, Outline, Share, TilesetId},
    import::{
        beside,
        things::{Thing, extent, point, thing_id},
        tilesets::cell_of,
    },
    tiled::{self, Corner, FLIP_SHIFT, ID_MASK, Layer, Object},
    tiles::{Flips, SheetCell},
};

type Picture = (Rc<Sheet>, SheetCell, Flips);

pub(super) struct Template {
    object: Object,
    picture: Option<Picture>,
}

/// Within one turn either way.
fn degrees(rotation: f64) -> Degrees {
    Degrees(rotation % 360.0)
}

impl Converter<'_, '_> {
    /// `shift` is in tiles.
    pub(super) fn add_objects(&mut self, layer: &Layer, id: &Id, shift: DVec2) -> Result<(), FileError> {
        let mut objects: Vec<&Object> = layer.objects.iter().flatten().collect();
        if layer.draworder.as_deref() != Some("index") {
            objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        let mut order = 0;
        for object in objects {
            let mut object = object.clone();
            let own = object.gid.filter(|gid| gid & ID_MASK != 0).map(|gid| {
                self.picture(gid & ID_MASK).map(|(sheet, cell)| (sheet, cell, Flips::from_bits(gid >> FLIP_SHIFT)))
            });
            let fail = |cause| error_at(self.to.path, layer.line, format!("layer `{}`: {cause}", layer.name));
            let mut picture = own.transpose().map_err(fail)?;
            if let Some(name) = &object.template {
                let template = self.template(name, layer)?;
                object.inherit(&template.object);
                picture = picture.or(template.picture.clone());
            }
            let next = order + u32::from(picture.is_some());
            self.add_object(&object, picture, (id, order), shift);
            order = next;
        }
        Ok(())
    }

    fn template(&mut self, name: &str, layer: &Layer) -> Result<Rc<Template>, FileError> {
        let path = beside(self.to.path, name);
        if !self.templates.contains_key(&path) {
            if !path.exists() {
                return Err(error_at(self.to.path, layer.line, format!("its template {} is missing", path.display())));
            }
            let tiled::Template { tileset, object } = tiled::read(&path, "template")?;
            let mut picture = None;
            if let Some((tileset, gid)) = tileset.zip(object.gid) {
                let sheet = self.sheet(&path, &tileset)?;
                let index = (gid & ID_MASK).saturating_sub(tileset.firstgid.unwrap_or(1));
                let cell = cell_of(index, sheet.columns).map_err(|cause| FileError::new(&path, cause))?;
                picture = Some((sheet, cell, Flips::from_bits(gid >> FLIP_SHIFT)));
            }
            self.templates.insert(path.clone(), Rc::new(Template { object, picture }));
        }
        Ok(self.templates[&path].clone())
    }

    fn add_object(&mut self, object: &Object, picture: Option<Picture>, (layer, order): (&Id, u32), shift: DVec2) {
        self.objects += 1;
        let id = object.id.filter(|id| *id > 0).map_or_else(|| thing_id(format!("0_{}", self.objects)), thing_id);
        let name = object.name.clone().unwrap_or_default();
        let of_picture = picture.as_ref().and_then(|(sheet, cell, _)| sheet.tileset.tiles.get(cell));
        let classes = [object.class.as_ref(), object.r#type.as_ref(), of_picture.map(|tile| &tile.class)];
        let class = classes.into_iter().flatten().find(|class| !class.is_empty()).cloned().unwrap_or_default();
        let properties = self.properties(&object.properties, &None);
        self.lose_other("objects", &object.other);

        // In pixels, until they are stored.
        let place = DVec2::new(object.x, object.y) + shift * self.cell;
        let rotation = object.rotation.unwrap_or(0.0);
        let turn = DVec2::from_angle(rotation.to_radians());
        let size = DVec2::new(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
        let (centre, size, decoration) = match &picture {
            Some((sheet, cell, flips)) => {
                let own = sheet.size_of(*cell).max(DVec2::ONE);
                let size = DVec2::select(size.cmpeq(DVec2::ZERO), own, size);
                let [diagonal, across, down] =
                    [Flips::DIAGONAL, Flips::HORIZONTAL, Flips::VERTICAL].map(|flip| flips.has(flip));
                let offset = IVec2::from(sheet.tileset.offset).as_dvec2() * size / own;
                let offset = offset + if diagonal { (size.y - size.x) / 2.0 } else { 0.0 };
                let centre = place + turn.rotate((0.5 - sheet.alignment) * size + offset);
                let decoration = Decoration {
                    name: name.clone(),
                    tileset: TilesetId(sheet.id.clone()),
                    picture: [cell.column, cell.row],
                    at: point((centre - size.abs() / 2.0) / self.cell),
                    size: extent(size / self.cell),
                    rotation: degrees(rotation + if diagonal { 90.0 } else { 0.0 }),
                    mirrored: if diagonal { down } else { across } ^ (size.x < 0.0),
                    upside_down: if diagonal { !across } else { down } ^ (size.y < 0.0),
                    opacity: Share(if object.visible == Some(false) {
                        0.0
                    } else {
                        object.opacity.unwrap_or(1.0).clamp(0.0, 1.0)
                    }),
                    layer: layer.to_string(),
                    order,
                    class: class.clone(),
                    properties: properties.clone(),
                };
                (centre, size, Some(decoration))
            }
            None => (place + turn.rotate(size / 2.0), size, None),
        };
        let note = Note {
            text: object.text.as_ref().map_or(&name, |text| &text.text).clone(),
            at: point(
                if decoration.is_some() { centre - size.abs() / 2.0 } else { place + size.min(DVec2::ZERO) }
                    / self.cell,
            ),
            size: (size != DVec2::ZERO).then(|| extent(size / self.cell)),
            outline: self.outline(object),
            rotation: degrees(rotation),
            class,
            layer: layer.to_string(),
            properties,
        };
        let is_plain = note.outline == Outline::Rectangle && rotation == 0.0;
        let is_region = Id::from_name(&note.class).as_str() == "region";
        if is_region && !is_plain {
            self.to.lose("the outlines of regions that are not upright rectangles");
        }
        let thing = self.to.thing(id.clone(), &name, centre / self.cell, if is_region { bounded(note) } else { note });
        // A unit has a look of its own, and a picture needs no note beside it.
        let decoration = decoration.filter(|_| !thing.is_unit());
        let thing = Some(thing).filter(|thing| !thing.is_note() || decoration.is_none());
        self.level
            .things
            .extend(thing.into_iter().chain(decoration.map(|decoration| Thing::decoration(id, decoration))));
    }

    fn outline(&mut self, object: &Object) -> Outline {
        let corners = |corners: &[Corner]| Corners {
            points: corners.iter().map(|corner| point(DVec2::new(corner.x, corner.y) / self.cell)).collect(),
        };
        match object {
            Object { polygon: Some(points), .. } => Outline::Polygon(corners(points)),
            Object { polyline: Some(points), .. } => Outline::Line(corners(points)),
            Object { ellipse: Some(true), .. } => Outline::Ellipse,
            Object { text: Some(text), .. } => {
                if text.other.keys().any(|style| style != "wrap") {
                    self.to.lose("the fonts, colours and alignment of text");
                }
                Outline::Text
            }
            _ => Outline::Rectangle,
        }
    }
}

/// The note with the rectangle around its points as its area, if it has points.
fn bounded(note: Note) -> Note {
    let (Outline::Polygon(Corners { points }) | Outline::Line(Corners { points })) = &note.outline else { return note };
    let points = points.iter().map(|point| DVec2::from(point.map(|axis| axis.0)));
    let (least, most) =
        (points.clone().reduce(DVec2::min).unwrap_or_default(), points.reduce(DVec2::max).unwrap_or_default());
    Note { at: point(DVec2::from(note.at.map(|axis| axis.0)) + least), size: Some(extent(most - least)), ..note }
}
