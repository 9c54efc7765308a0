//! Walks the JSON Schema of the definitions into the field table.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::{
    EXTENDS, Field, Group, GroupRef, Keys, Number, PATCHES, REPLACES, Shape, Target, TextStyle, in_words, tidy,
};
use crate::Kind;

pub(super) struct FieldTable {
    /// The shape of each kind of file, in the order of `Kind`.
    pub files: Vec<Shape>,
    pub groups: Vec<Group>,
}

impl FieldTable {
    pub fn build() -> Self {
        let mut generator = SchemaSettings::draft2020_12().into_generator();
        let roots: Vec<Value> = Kind::all().map(|kind| kind.schema(&mut generator).to_value()).collect();
        let named = Named(generator.take_definitions(false));
        let files: Vec<_> = roots.iter().map(|root| named.shape(root)).collect();
        let mut groups: Vec<_> = named.0.iter().map(|(name, schema)| named.group(name, schema)).collect();
        for &kind in Kind::DEFINITIONS {
            let Shape::Record(GroupRef(index)) = files[kind as usize] else { panic!("a definition is a struct") };
            groups[index].fields.splice(..0, composing_fields(kind));
        }
        Self { files, groups }
    }
}

/// Every definition has these. They are used up on resolving, so the typed definitions lack them.
fn composing_fields(kind: Kind) -> [Field; 3] {
    let noun = kind.noun();
    [
        (PATCHES, format!("In a mod: the {noun} that this file changes a few fields of.")),
        (REPLACES, format!("In a mod: the {noun} that this file takes the place of.")),
        (
            EXTENDS,
            format!("Another {noun} to start from. Every field but the name is that one's until it is set here."),
        ),
    ]
    .map(|(name, doc)| {
        let shape = Shape::Optional(Box::new(Shape::Reference(Target::Definition(kind))));
        describe(name, &serde_json::json!({"description": doc, "x-hidden": name != EXTENDS}), shape)
    })
}

/// The schema of each struct and enum, by name. Panics here are mistakes in `defs`, not in input.
struct Named(Map<String, Value>);

impl Named {
    fn group(&self, name: &str, schema: &Value) -> Group {
        let fields = match schema["oneOf"].as_array() {
            Some(variants) => variants.iter().map(|variant| self.variant(variant)).collect(),
            None => properties(schema).map(|(name, field)| describe(name, field, self.shape(field))).collect(),
        };
        Group { name: in_words(&heck::AsSnakeCase(name).to_string()), doc: doc(schema), fields }
    }

    fn variant(&self, schema: &Value) -> Field {
        match properties(schema).next() {
            Some((name, held)) => describe(name, schema, self.shape(held)),
            None => {
                describe(schema["const"].as_str().expect("every variant has a doc comment"), schema, Shape::Nothing)
            }
        }
    }

    fn shape(&self, schema: &Value) -> Shape {
        if let Some(reference) = schema["$ref"].as_str() {
            let name = reference.trim_start_matches("#/$defs/");
            let group =
                GroupRef(self.0.keys().position(|known| known == name).expect("schemars defines what it refers to"));
            return if self.0[name].get("oneOf").is_some() { Shape::Choice(group) } else { Shape::Record(group) };
        }
        if let Some(present) = schema["anyOf"].get(0) {
            return Shape::Optional(Box::new(self.shape(present)));
        }
        match &schema["type"] {
            Value::Array(type_or_null) => Shape::Optional(Box::new(self.typed(&type_or_null[0], schema))),
            name => self.typed(name, schema),
        }
    }

    fn typed(&self, name: &Value, schema: &Value) -> Shape {
        let inner = |key: &str| Box::new(self.shape(&schema[key]));
        match name.as_str().expect("every field has a type") {
            "boolean" => Shape::Switch,
            name @ ("number" | "integer") => {
                let limit = |key: &str| schema[key].as_f64().expect("every number has a range");
                Shape::Number(Number {
                    integer: name == "integer",
                    min: limit("minimum"),
                    max: limit("maximum"),
                    slider_max: schema["x-slider"].as_f64().unwrap_or(f64::MAX).min(limit("maximum")),
                    unit: schema["x-unit"].as_str().unwrap_or_default().to_owned(),
                })
            }
            "string" => text_shape(schema),
            "array" if schema["maxItems"] == 2 => Shape::Pair(inner("items")),
            "array" => Shape::List(inner("items")),
            _ => {
                let keys = match schema["x-keys"].as_str() {
                    Some("cell") => Keys::SheetCells,
                    Some("node") => Keys::Nodes,
                    Some("name") => Keys::Names,
                    _ => Keys::Ids,
                };
                Shape::Map(keys, inner("additionalProperties"))
            }
        }
    }
}

fn text_shape(schema: &Value) -> Shape {
    match (schema["x-ref"].as_str(), schema["format"].as_str()) {
        (Some("teams"), _) => Shape::Reference(Target::Team),
        (Some("placed"), _) => Shape::Reference(Target::Placed),
        (Some("blocks"), _) => Shape::Reference(Target::Block),
        (Some("regions"), _) => Shape::Reference(Target::Region),
        (Some("art"), _) => Shape::Reference(Target::Art),
        (Some("sounds"), _) => Shape::Reference(Target::Sound),
        (Some("mods"), _) => Shape::Reference(Target::Mod),
        (Some(kind), _) => {
            Shape::Reference(Target::Definition(Kind::from_plural(kind).expect("references name a kind")))
        }
        (_, Some("color")) => Shape::Text(TextStyle::Color),
        (_, Some("prose")) => Shape::Text(TextStyle::Prose),
        (_, Some("id")) => Shape::Text(TextStyle::Id),
        _ => Shape::Text(TextStyle::Line),
    }
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn describe(name: &str, schema: &Value, shape: Shape) -> Field {
    Field {
        name: name.to_owned(),
        label: in_words(name),
        doc: doc(schema),
        shape,
        default: tidy(schema["default"].clone()),
        starter: schema.get("x-starter").cloned(),
        hidden: schema["x-hidden"] == true,
        is_place: schema["x-place"] == true,
    }
}

fn doc(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}
