//! The JSON Schema of packs.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::Pack;
use crate::{
    EmbeddedFiles, Kind,
    defs::FORMAT,
    fields::{EXTENDS, PATCHES, REPLACES, tidy},
    limits,
};

impl Pack {
    /// The JSON Schema of packs, from the description of each field.
    pub fn schema() -> Value {
        let mut generator = SchemaSettings::draft2020_12().into_generator();
        let header = Kind::Project.schema(&mut generator);
        let id = format!("[a-z0-9_]{{1,{}}}", limits::ID_LENGTH);
        let by_id = |pattern: String, each: Value| json!({"type": "object", "propertyNames": {"pattern": pattern}, "additionalProperties": each});
        let mut tables = |description: &str, each: &dyn Fn(Value) -> Value| {
            let table = |kind: &Kind| {
                let each = each(kind.schema(&mut generator).to_value());
                (kind.plural().to_owned(), by_id(format!("^({id}:)?{id}$"), each))
            };
            let properties: Map<_, _> = Kind::DEFINITIONS.iter().map(table).collect();
            json!({"description": description, "type": "object", "properties": properties, "additionalProperties": false})
        };
        let definitions =
            tables("Every definition that stands by itself. A field that is left out has its default.", &|it| it);
        let overlays = tables(
            "A mod's changes to definitions that it may not hold, with only the fields that differ.",
            &|_| json!({"type": "object", "anyOf": ([EXTENDS, PATCHES, REPLACES].map(|field| json!({"required": [field]})))}),
        );
        let files = generator.subschema_for::<EmbeddedFiles>();
        tidy(json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": "Sandtable pack",
            "type": "object",
            "properties": {
                "sandtable_pack": {"description": "The version of the format.", "const": FORMAT},
                "project": header,
                "mods": by_id(format!("^{id}$"), header.clone().to_value()),
                "definitions": definitions,
                "overlays": overlays,
                "files": files,
            },
            "required": ["sandtable_pack", "project", "definitions", "files"],
            "additionalProperties": false,
            "$defs": generator.take_definitions(true),
        }))
    }
}
