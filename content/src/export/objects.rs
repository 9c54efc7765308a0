//! Decorations, notes and what is played with, as Tiled's objects.

use glam::{DVec2, IVec2, UVec2};
use serde_json::{Value, from_value, json};

use super::Exporter;
use crate::{
    Id, Kind,
    art::Picture,
    defs::{self, Color, Decoration, LayerImage, Note, Outline, Point, Properties, Tiles, pixels_of},
    fields::in_words,
    import::IMPORTED_PREFIX,
    tiled::{Corner, Object, Text},
};

const MIRRORED: u32 = 1 << 31;
const UPSIDE_DOWN: u32 = 1 << 30;
/// Of an image that is repeated.
const MOST_COPIES: usize = 10_000;

impl Exporter<'_> {
    /// What came from Tiled gets its number back, if nothing else has taken that.
    pub(super) fn number_things(&mut self) {
        let level = self.level;
        let collections: [(&'static str, Vec<&Id>); 6] = [
            ("units", level.units.keys().collect()),
            ("spawnpoints", level.spawnpoints.keys().collect()),
            ("exits", level.exits.keys().collect()),
            ("regions", level.regions.keys().collect()),
            ("notes", level.notes.keys().collect()),
            ("decorations", level.decorations.keys().collect()),
        ];
        let things: Vec<_> =
            collections.iter().flat_map(|(name, ids)| ids.iter().map(|id| ((*id).clone(), *name))).collect();
        let given = |id: &Id| {
            id.strip_prefix(IMPORTED_PREFIX)?.parse::<u32>().ok().filter(|number| (1..1 << 30).contains(number))
        };
        self.next_object = things.iter().filter_map(|(id, _)| given(id)).max().unwrap_or(0) + 1;
        let mut taken = std::collections::BTreeSet::new();
        for thing in things {
            let number = given(&thing.0).filter(|number| taken.insert(*number)).unwrap_or_else(|| self.new_number());
            self.numbers.insert(thing, number);
        }
    }

    fn new_number(&mut self) -> u32 {
        self.next_object += 1;
        self.next_object - 1
    }

    fn size_in_pixels(&self, size: [Tiles; 2]) -> DVec2 {
        pixels_of(size.map(|side| defs::Coordinate(side.0)), self.level.cell_size())
    }

    /// A rectangle, with its name taken from its properties.
    fn object(&self, key: (&Id, &'static str), class: &str, at: Point, size: DVec2, properties: &Properties) -> Object {
        let (place, mut properties) = (pixels_of(at, self.level.cell_size()), self.properties(properties));
        let is_name = |property: &mut crate::tiled::Property| {
            property.name.as_deref() == Some("name") && property.r#type.as_deref() == Some("string")
        };
        let name = properties.extract_if(.., is_name).last().and_then(|name| name.value.as_str().map(str::to_owned));
        Object {
            id: self.numbers.get(&(key.0.clone(), key.1)).copied(),
            name: Some(name.unwrap_or_default()),
            r#type: Some(class.to_owned()),
            properties,
            ..placed(place, size, 0.0)
        }
    }

    /// The objects of each sort that is on no layer, with a name for their layer.
    pub(super) fn things(&self) -> Vec<(String, Vec<Object>)> {
        let level = self.level;
        let collections = [
            ("regions", json!(level.regions)),
            ("spawnpoints", json!(level.spawnpoints)),
            ("exits", json!(level.exits)),
            ("units", json!(level.units)),
        ];
        let objects = |(name, things): (&'static str, Value)| {
            let things = things.as_object().into_iter().flatten();
            (in_words(name), things.filter_map(|(id, fields)| self.thing(name, id, fields.clone())).collect())
        };
        collections.into_iter().map(objects).chain([("Notes".into(), self.notes(None))]).collect()
    }

    /// Its further fields become properties, which an import reads back.
    fn thing(&self, collection: &'static str, id: &str, mut fields: Value) -> Option<Object> {
        let (at, properties) = (from_value(fields["at"].take()).ok()?, from_value(fields["properties"].take()).ok()?);
        let size = from_value(fields["size"].take()).ok().map(|size| self.size_in_pixels(size));
        let unit = fields["unit"].take();
        let class = unit.as_str().unwrap_or(collection.trim_end_matches('s'));
        let mut object =
            self.object((&Id::new(id).ok()?, collection), class, at, size.unwrap_or_default(), &properties);
        let fields = Kind::Level.shape().child(collection).ok()?.child(id).ok()?.without_defaults(fields);
        object.properties.extend(fields.as_object()?.iter().map(|(name, value)| super::properties::plain(name, value)));
        Some(Object { point: size.is_none().then_some(true), ..object })
    }

    /// Those of a layer, or those of none.
    pub(super) fn notes(&self, layer: Option<&Id>) -> Vec<Object> {
        let notes = self.level.notes.iter().filter(|(_, note)| self.level.layer_named(&note.layer) == layer);
        notes.map(|(id, note)| self.note(id, note)).collect()
    }

    fn note(&self, id: &Id, note: &Note) -> Object {
        let size = note.size.map_or(DVec2::ZERO, |size| self.size_in_pixels(size));
        let mut object = self.object((id, "notes"), &note.class, note.at, size, &note.properties);
        object.rotation = Some(note.rotation.0);
        if note.outline != Outline::Text && !note.text.is_empty() {
            let name = object.name.replace(note.text.clone()).filter(|name| !name.is_empty());
            object.properties.extend(name.map(|name| super::properties::plain("name", &name.into())));
        }
        let corners = |points: &[Point]| {
            Some(
                points
                    .iter()
                    .map(|point| pixels_of(*point, self.level.cell_size()))
                    .map(|DVec2 { x, y }| Corner { x, y })
                    .collect(),
            )
        };
        match &note.outline {
            Outline::Rectangle => Object { point: note.size.is_none().then_some(true), ..object },
            Outline::Ellipse => Object { ellipse: Some(true), ..object },
            Outline::Text => Object {
                text: Some(Text { text: note.text.clone(), other: [("wrap".into(), true.into())].into() }),
                ..object
            },
            Outline::Polygon(own) => Object { polygon: corners(&own.points), ..object },
            Outline::Line(own) => Object { polyline: corners(&own.points), ..object },
        }
    }

    /// Those of a layer, or those of none.
    pub(super) fn decorations(&mut self, layer: Option<&Id>) -> Result<Vec<Object>, String> {
        let mut objects = Vec::new();
        for (id, decoration) in self.level.decorations_on(layer) {
            objects.extend(self.decoration(id, decoration)?);
        }
        Ok(objects)
    }

    fn decoration(&mut self, id: &Id, decoration: &Decoration) -> Result<Option<Object>, String> {
        let (cell, opacity) = (decoration.picture.into(), decoration.opacity.0);
        let tileset = self.project.tilesets.get(&*decoration.tileset);
        let Some((tileset, picture)) = tileset.and_then(|tileset| Some((tileset, Picture::in_sheet(tileset, cell)?)))
        else {
            self.not_kept.insert(format!("decorations whose pictures `{}` does not have", decoration.tileset.0));
            return Ok(None);
        };
        let size = self.size_in_pixels(decoration.size);
        // Tiled fades an object only from version 1.12, so the picture is faded instead.
        let (gid, offset) = match self.own_id(&decoration.tileset, cell).filter(|_| opacity == 0.0 || opacity == 1.0) {
            Some(gid) if tileset.own_size => {
                let own = self.artwork.size(self.project, &picture).map_or(size, |own| UVec2::from(own).as_dvec2());
                (gid, IVec2::from(tileset.offset).as_dvec2() * size / own.max(DVec2::ONE))
            }
            Some(gid) => (gid, DVec2::ZERO),
            None => (
                self.picture_id(&picture, Color::WHITE.faded(if opacity == 0.0 { 1.0 } else { opacity as f32 }))?,
                DVec2::ZERO,
            ),
        };
        let object = self.object((id, "decorations"), &decoration.class, decoration.at, size, &decoration.properties);
        // An object turns about its bottom left corner.
        let turn = DVec2::from_angle(decoration.rotation.0.to_radians());
        let place = DVec2::new(object.x, object.y) + size / 2.0 - turn.rotate(size * DVec2::new(0.5, -0.5) + offset);
        Ok(Some(Object {
            id: object.id,
            name: object.name.filter(|_| decoration.name.is_empty()).or(Some(decoration.name.clone())),
            r#type: object.r#type,
            properties: object.properties,
            gid: Some(
                gid | if decoration.mirrored { MIRRORED } else { 0 }
                    | if decoration.upside_down { UPSIDE_DOWN } else { 0 },
            ),
            visible: Some(opacity > 0.0),
            ..placed(place, size, decoration.rotation.0)
        }))
    }

    /// A layer's image as objects, as often as it repeats within the level's art.
    pub(super) fn copies_of(
        &mut self,
        layer: &defs::Layer,
        image: &LayerImage,
        picture: &Picture,
    ) -> Result<Vec<Object>, String> {
        let (gid, cell) = (self.picture_id(picture, Color::WHITE)?, self.level.cell_size());
        let own = self.artwork.size(self.project, picture).map_or(cell, |own| UVec2::from(own).as_dvec2());
        let size = image.size.map_or(own, |size| self.size_in_pixels(size)).max(DVec2::ONE);
        let corner =
            defs::nearest_pixel(pixels_of(layer.offset, cell)) + defs::nearest_pixel(pixels_of(image.at, cell));
        let corners = image.copies(corner, size, self.level.art_bounds()).take(MOST_COPIES);
        let copy = |corner: DVec2| Object {
            id: Some(self.new_number()),
            gid: Some(gid),
            ..placed(corner + DVec2::Y * size, size, 0.0)
        };
        Ok(corners.map(copy).collect())
    }
}

fn placed(place: DVec2, size: DVec2, rotation: f64) -> Object {
    let (DVec2 { x, y }, visible) = ((place * 1e4).round() / 1e4, Some(true));
    Object { x, y, width: Some(size.x), height: Some(size.y), rotation: Some(rotation), visible, ..Object::default() }
}
