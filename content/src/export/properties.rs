//! Custom properties, with Tiled's types.

use serde_json::{Value, json};

use super::{Exporter, Form};
use crate::{
    Id, Kind,
    defs::{self, Properties, Property},
    import::MEANING_FIELDS,
    tiled::{self, color_text},
};

fn typed(kind: &str, value: impl Into<Value>) -> tiled::Property {
    tiled::Property { r#type: Some(kind.into()), value: value.into(), ..Default::default() }
}

/// A field as a property. What is not a single value is written as JSON text.
pub(super) fn plain(name: &str, value: &Value) -> tiled::Property {
    let property = match value {
        Value::Bool(_) => typed("bool", value.clone()),
        Value::Number(_) => typed("float", value.clone()),
        Value::String(_) => typed("string", value.clone()),
        _ => typed("string", value.to_string()),
    };
    tiled::Property { name: Some(name.into()), ..property }
}

impl Exporter<'_> {
    pub(super) fn properties(&self, properties: &Properties) -> Vec<tiled::Property> {
        properties
            .iter()
            .map(|(name, property)| tiled::Property { name: Some(name.clone()), ..self.property(property) })
            .collect()
    }

    /// What a picture means: the tile's id, and how that differs from open ground.
    pub(super) fn meaning(&self, id: &Id) -> Vec<tiled::Property> {
        let tile = Kind::Tile.shape().without_defaults(json!(self.project.tiles.get(id)));
        let fields = MEANING_FIELDS.iter().filter_map(|name| Some(plain(name, tile.get(name)?)));
        fields.chain([plain("means", &json!(id))]).collect()
    }

    fn property(&self, property: &Property) -> tiled::Property {
        let of = |of: &str, property| tiled::Property {
            propertytype: Some(of.to_owned()).filter(|of| !of.is_empty()),
            ..property
        };
        match property {
            Property::Text(text) => typed("string", &*text.value),
            Property::Number(number) => typed("float", number.value),
            // Tiled's whole numbers have 32 bits.
            Property::Integer(number) => {
                typed(if i32::try_from(number.value).is_ok() { "int" } else { "float" }, number.value)
            }
            Property::Switch(switch) => typed("bool", switch.value),
            Property::Color(color) => typed("color", color.value.map(color_text).unwrap_or_default()),
            Property::File(path) => typed("file", &*path.value),
            Property::Link(link) => {
                let id = Id::new(&link.value).unwrap_or_default();
                let number = self.numbers.range((id.clone(), "")..).next().filter(|((found, _), _)| *found == id);
                // What it links to may be in another level.
                let elsewhere =
                    || if link.value.is_empty() { typed("object", 0) } else { typed("string", &*link.value) };
                number.map_or_else(elsewhere, |(_, number)| typed("object", *number))
            }
            Property::Point(point) => {
                let place = defs::pixels_of(point.value, self.level.cell_size());
                of("Point", self.class(vec![plain("x", &place.x.into()), plain("y", &place.y.into())]))
            }
            Property::Choice(choice) => of(&choice.of, typed("string", &*choice.value)),
            Property::Group(group) => of(&group.of, self.class(self.properties(&group.properties))),
            Property::List(list) => {
                let mut items = json!(list.items.iter().map(|item| self.property(item)).collect::<Vec<_>>());
                super::prune(&mut items);
                typed("list", items)
            }
        }
    }

    fn class(&self, members: Vec<tiled::Property>) -> tiled::Property {
        match self.form {
            Form::Xml => tiled::Property { properties: members, ..typed("class", Value::Null) },
            Form::Json => typed(
                "class",
                members.into_iter().filter_map(|member| Some((member.name?, member.value))).collect::<Value>(),
            ),
        }
    }
}
