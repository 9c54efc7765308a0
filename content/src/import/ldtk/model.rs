//! The parts of LDtk's JSON that an import reads. A field that some version lacks has a default.

use serde::Deserialize;
use serde_json::Value;

macro_rules! model {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, smart_default::SmartDefault, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $(#[$meta])*
        pub(super) struct $name { $($(#[$field_meta])* pub $field: $type,)* }
    )*};
}

model! {
    struct File {
        json_version: Value,
        #[default(16)]
        default_grid_size: u32,
        defs: Option<Definitions>,
        levels: Vec<Level>,
        worlds: Vec<World>,
    }

    struct World {
        identifier: String,
        levels: Vec<Level>,
    }

    struct Definitions {
        layers: Vec<LayerDefinition>,
        entities: Vec<EntityDefinition>,
        tilesets: Vec<Tileset>,
    }

    struct LayerDefinition {
        uid: i64,
        int_grid_values: Vec<GridValue>,
        auto_rule_groups: Vec<serde::de::IgnoredAny>,
        tileset_def_uid: Option<i64>,
        auto_tileset_def_uid: Option<i64>,
        tile_pivot_x: f64,
        tile_pivot_y: f64,
        parallax_factor_x: f64,
        parallax_factor_y: f64,
        parallax_scaling: bool,
    }

    struct GridValue {
        /// Before 0.8, values were numbered by their place in the list.
        value: Option<u32>,
        identifier: Option<String>,
        color: String,
    }

    struct EntityDefinition {
        uid: i64,
        width: f64,
        height: f64,
        pivot_x: f64,
        pivot_y: f64,
    }

    struct Tileset {
        uid: i64,
        identifier: String,
        rel_path: Option<String>,
        px_wid: u32,
        tile_grid_size: u32,
        spacing: u32,
        padding: u32,
        enum_tags: Vec<EnumTag>,
        custom_data: Vec<CustomData>,
    }

    struct EnumTag {
        enum_value_id: String,
        tile_ids: Vec<u32>,
    }

    struct CustomData {
        tile_id: u32,
        data: String,
    }

    struct Level {
        identifier: String,
        uid: i64,
        world_x: i64,
        world_y: i64,
        world_depth: i64,
        px_wid: u32,
        px_hei: u32,
        #[serde(rename = "__bgColor")]
        background: Option<String>,
        bg_rel_path: Option<String>,
        bg_pos: Option<String>,
        #[serde(rename = "__bgPos")]
        background_place: Option<BackgroundPlace>,
        external_rel_path: Option<String>,
        field_instances: Vec<Field>,
        /// The topmost first.
        layer_instances: Option<Vec<Layer>>,
    }

    struct BackgroundPlace {
        top_left_px: [f64; 2],
        scale: [f64; 2],
        crop_rect: [f64; 4],
    }

    struct Layer {
        #[serde(rename = "__identifier")]
        identifier: String,
        #[serde(rename = "__type")]
        kind: String,
        #[serde(rename = "__cWid")]
        columns: u32,
        #[serde(rename = "__gridSize")]
        grid: u32,
        #[serde(rename = "__opacity")]
        #[default(1.0)]
        opacity: f64,
        #[serde(rename = "__pxTotalOffsetX")]
        offset_x: f64,
        #[serde(rename = "__pxTotalOffsetY")]
        offset_y: f64,
        #[serde(rename = "__tilesetDefUid")]
        tileset: Option<i64>,
        layer_def_uid: i64,
        #[default(true)]
        visible: bool,
        int_grid_csv: Vec<u32>,
        /// Before 0.8, this was all there was.
        int_grid: Option<Vec<GridCell>>,
        auto_layer_tiles: Vec<Tile>,
        grid_tiles: Vec<Tile>,
        entity_instances: Vec<Entity>,
    }

    struct GridCell {
        coord_id: u32,
        /// Counts from 0.
        v: u32,
    }

    struct Tile {
        px: [i32; 2],
        src: [u32; 2],
        /// 1 mirrors it, and 2 turns it upside down.
        f: u8,
        #[default(1.0)]
        a: f64,
    }

    struct Entity {
        #[serde(rename = "__identifier")]
        identifier: String,
        #[serde(rename = "__tile")]
        picture: Option<serde::de::IgnoredAny>,
        #[serde(rename = "__tags")]
        tags: Vec<String>,
        iid: Option<String>,
        def_uid: i64,
        px: [f64; 2],
        width: Option<f64>,
        height: Option<f64>,
        field_instances: Vec<Field>,
    }

    struct Field {
        #[serde(rename = "__identifier")]
        identifier: String,
        #[serde(rename = "__type")]
        kind: String,
        #[serde(rename = "__value")]
        value: Value,
    }
}

impl Layer {
    /// From back to front.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.auto_layer_tiles.iter().chain(&self.grid_tiles)
    }

    /// Each cell of an integer grid that has a value, by its number.
    pub fn values(&self) -> impl Iterator<Item = (u32, u32)> {
        let old = self.int_grid.iter().flatten().filter(|_| self.int_grid_csv.is_empty());
        let cells = (0..).zip(self.int_grid_csv.iter().copied());
        cells.chain(old.map(|cell| (cell.coord_id, cell.v.saturating_add(1)))).filter(|(_, value)| *value != 0)
    }
}
