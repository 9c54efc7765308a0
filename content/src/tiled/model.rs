//! What Tiled's files hold, under the names of its JSON form. Whatever has no field here is gathered in `other`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

/// What the model has no place for.
pub(crate) type Other = BTreeMap<String, Value>;

macro_rules! model {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, smart_default::SmartDefault, Serialize, Deserialize)]
        #[serde(default)]
        $(#[$meta])*
        pub(crate) struct $name { $($(#[$field_meta])* pub $field: $type,)* }
    )*};
}

model! {
    struct Map {
        orientation: Option<String>,
        renderorder: Option<String>,
        width: Option<u32>,
        height: Option<u32>,
        tilewidth: Option<u32>,
        tileheight: Option<u32>,
        infinite: bool,
        backgroundcolor: Option<String>,
        class: Option<String>,
        #[serde(deserialize_with = "properties")]
        properties: Vec<Property>,
        tilesets: Vec<Tileset>,
        layers: Vec<Layer>,
        /// Where it begins in an XML file.
        line: Option<usize>,
        #[serde(flatten)]
        other: Other,
    }

    struct Layer {
        r#type: String,
        id: Option<u32>,
        name: String,
        class: Option<String>,
        #[default(true)]
        visible: bool,
        locked: bool,
        #[default(1.0)]
        opacity: f64,
        tintcolor: Option<String>,
        /// Early versions placed a layer with these.
        x: f64,
        y: f64,
        offsetx: f64,
        offsety: f64,
        #[default(1.0)]
        parallaxx: f64,
        #[default(1.0)]
        parallaxy: f64,
        #[serde(deserialize_with = "properties")]
        properties: Vec<Property>,
        width: Option<u32>,
        height: Option<u32>,
        encoding: Option<String>,
        compression: Option<String>,
        data: Option<Data>,
        chunks: Option<Vec<Chunk>>,
        draworder: Option<String>,
        objects: Option<Vec<Object>>,
        repeatx: Option<bool>,
        repeaty: Option<bool>,
        layers: Option<Vec<Layer>>,
        line: Option<usize>,
        #[serde(flatten)]
        image: Image,
        #[serde(flatten)]
        other: Other,
    }

    struct Chunk {
        x: i32,
        y: i32,
        width: u32,
        height: u32,
        data: Option<Data>,
        line: Option<usize>,
    }

    struct Image {
        image: Option<String>,
        imagewidth: Option<u32>,
        imageheight: Option<u32>,
        transparentcolor: Option<String>,
        /// The image's file in base64, where XML holds it in place of a path.
        imagedata: Option<String>,
    }

    /// A field that is left out is taken from the template.
    struct Object {
        id: Option<u32>,
        template: Option<String>,
        name: Option<String>,
        r#type: Option<String>,
        class: Option<String>,
        gid: Option<u32>,
        x: f64,
        y: f64,
        width: Option<f64>,
        height: Option<f64>,
        rotation: Option<f64>,
        opacity: Option<f64>,
        visible: Option<bool>,
        #[serde(deserialize_with = "properties")]
        properties: Vec<Property>,
        ellipse: Option<bool>,
        point: Option<bool>,
        polygon: Option<Vec<Corner>>,
        polyline: Option<Vec<Corner>>,
        text: Option<Text>,
        #[serde(flatten)]
        other: Other,
    }

    struct Corner {
        x: f64,
        y: f64,
    }

    struct Text {
        text: String,
        #[serde(flatten)]
        other: Other,
    }

    struct Template {
        tileset: Option<Tileset>,
        object: Object,
    }

    struct Tileset {
        firstgid: Option<u32>,
        source: Option<String>,
        name: String,
        class: Option<String>,
        tilewidth: Option<u32>,
        tileheight: Option<u32>,
        margin: u32,
        spacing: u32,
        columns: Option<u32>,
        tilecount: Option<u32>,
        objectalignment: Option<String>,
        tilerendersize: Option<String>,
        tileoffset: Option<Corner>,
        #[serde(deserialize_with = "properties")]
        properties: Vec<Property>,
        #[serde(flatten)]
        image: Image,
        #[serde(deserialize_with = "tiles")]
        tiles: Vec<Tile>,
        /// Before Tiled 1.2, JSON kept these apart from the tiles.
        tileproperties: Option<BTreeMap<String, Other>>,
        /// Before Tiled 1.5, these were what the corners of tiles could show.
        terrains: Option<Vec<WangColor>>,
        wangsets: Vec<WangSet>,
        line: Option<usize>,
        #[serde(flatten)]
        other: Other,
    }

    struct Tile {
        id: u32,
        r#type: Option<String>,
        class: Option<String>,
        probability: Option<f64>,
        x: Option<u32>,
        y: Option<u32>,
        width: Option<u32>,
        height: Option<u32>,
        /// For each corner in reading order, one of the tileset's `terrains` or -1.
        terrain: Option<Vec<i64>>,
        #[serde(deserialize_with = "properties")]
        properties: Vec<Property>,
        #[serde(flatten)]
        image: Image,
        animation: Vec<Frame>,
        #[serde(flatten)]
        other: Other,
    }

    struct Frame {
        tileid: u32,
        /// In milliseconds.
        duration: u32,
    }

    struct WangSet {
        name: String,
        r#type: Option<String>,
        #[default(-1)]
        tile: i64,
        colors: Vec<WangColor>,
        /// Before Tiled 1.5, edges and corners had colours of their own.
        edgecolors: Vec<WangColor>,
        cornercolors: Vec<WangColor>,
        wangtiles: Vec<WangTile>,
        #[serde(flatten)]
        other: Other,
    }

    struct WangColor {
        name: String,
        color: String,
        #[default(-1)]
        tile: i64,
        #[default(1.0)]
        probability: f64,
        #[serde(flatten)]
        other: Other,
    }

    struct WangTile {
        tileid: u32,
        /// Colours counted from 1, clockwise from the top edge.
        wangid: Vec<u32>,
        #[serde(flatten)]
        other: Other,
    }

    struct Property {
        name: Option<String>,
        r#type: Option<String>,
        propertytype: Option<String>,
        /// XML gives text, whatever the type.
        value: Value,
        /// The members of a class, as XML has them. JSON has them as the value, without their types.
        properties: Vec<Property>,
    }
}

/// The cells of a layer or a chunk.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Data {
    /// CSV or base64.
    Text(String),
    Ids(Vec<u32>),
}

// An untagged enum would first buffer a large layer at eight times its size.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Data;
            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a list of tile numbers, or base64")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
                self.visit_string(text.to_owned())
            }
            fn visit_string<E: de::Error>(self, text: String) -> Result<Data, E> {
                Ok(Data::Text(text))
            }
            fn visit_seq<A: de::SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(ids)).map(Data::Ids)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

/// Before Tiled 1.2, JSON had objects where it now has lists.
fn listed<'de, D: Deserializer<'de>, T: de::DeserializeOwned>(
    deserializer: D,
    item: impl Fn(String, Value) -> Value,
) -> Result<Vec<T>, D::Error> {
    let list = match Value::deserialize(deserializer)? {
        Value::Null => return Ok(Vec::new()),
        Value::Object(entries) => entries.into_iter().map(|(key, value)| item(key, value)).collect(),
        list => list,
    };
    serde_json::from_value(list).map_err(de::Error::custom)
}

fn properties<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Property>, D::Error> {
    listed(deserializer, |name, value| serde_json::json!({"name": name, "value": value}))
}

fn tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tile>, D::Error> {
    listed(deserializer, |id, mut tile| {
        if let Some(fields) = tile.as_object_mut() {
            fields.insert("id".into(), id.parse::<u32>().map_or(id.into(), Value::from));
        }
        tile
    })
}

impl Property {
    /// Those of a JSON object, whose types can only be told from their values.
    pub fn all_in(values: impl IntoIterator<Item = (String, Value)>) -> Vec<Self> {
        values.into_iter().map(|(name, value)| Self { name: Some(name), value, ..Self::default() }).collect()
    }
}

impl Object {
    /// Fills in what the object leaves to its template.
    pub fn inherit(&mut self, base: &Self) {
        macro_rules! inherit {
            ($($field:ident),*) => { $(self.$field = self.$field.take().or_else(|| base.$field.clone());)* };
        }
        inherit!(name, r#type, class, width, height, rotation, opacity, visible);
        if self.polygon.is_none() && self.polyline.is_none() && self.text.is_none() {
            inherit!(ellipse, point, polygon, polyline, text);
        }
        self.properties.splice(..0, base.properties.iter().cloned());
    }
}
