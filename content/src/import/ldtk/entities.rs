//! LDtk's entities, and the fields of entities and levels.

use glam::DVec2;
use serde_json::Value;

use super::{
    Converter,
    model::{Field, Level},
};
use crate::{
    Id,
    defs::*,
    import::{
        level::Draft,
        things::{extent, point, text, thing_id},
    },
};

/// The start of an iid is the time at which it was made, which tells the entities of one project apart.
fn id_of(iid: &str) -> Id {
    thing_id(iid.replace('-', "").chars().take(20).collect::<String>())
}

impl Converter<'_, '_> {
    pub(super) fn add_entities(&mut self, draft: &mut Draft, level: &Level) {
        for layer in level.layer_instances.iter().flatten() {
            for (number, entity) in layer.entity_instances.iter().enumerate() {
                let definition = self.defs.entities.iter().find(|definition| definition.uid == entity.def_uid);
                let [width, height, x, y] =
                    definition.map_or([0.0; 4], |it| [it.width, it.height, it.pivot_x, it.pivot_y]);
                let size = DVec2::new(entity.width.unwrap_or(width), entity.height.unwrap_or(height));
                let corner =
                    DVec2::from(entity.px) + DVec2::new(layer.offset_x, layer.offset_y) - DVec2::new(x, y) * size;
                let mut properties = self.fields(&entity.field_instances, layer.grid);
                if !entity.tags.is_empty() {
                    let tags = ListProperty { items: entity.tags.iter().map(text).collect() };
                    properties.0.entry("entity_tags".into()).or_insert(Property::List(tags));
                }
                if entity.picture.is_some() {
                    self.to.lose("the pictures of entities");
                }
                let note = Note {
                    text: entity.identifier.clone(),
                    at: point(self.in_tiles(corner)),
                    size: Some(extent(self.in_tiles(size))),
                    class: entity.identifier.clone(),
                    properties,
                    ..Default::default()
                };
                let id =
                    entity.iid.as_deref().map_or_else(|| thing_id(format!("{}_{number}", layer.layer_def_uid)), id_of);
                draft.things.push(self.to.thing(id, "", self.in_tiles(corner + size / 2.0), note));
            }
        }
    }

    /// Points are in cells of `grid` pixels. A field that is not set is left out.
    pub(super) fn fields(&self, fields: &[Field], grid: u32) -> Properties {
        let property = |field: &Field| Some((field.identifier.clone(), self.value(&field.kind, &field.value, grid)?));
        Properties(fields.iter().filter(|field| !field.identifier.is_empty()).filter_map(property).collect())
    }

    fn value(&self, kind: &str, value: &Value, grid: u32) -> Option<Property> {
        Some(match (kind.trim_start_matches("Array<").trim_end_matches('>'), value) {
            (_, Value::Null) => return None,
            (kind, Value::Array(items)) => {
                let items = items.iter().map(|item| self.value(kind, item, grid).unwrap_or(text("")));
                Property::List(ListProperty { items: items.collect() })
            }
            (_, Value::Bool(value)) => Property::Switch(SwitchProperty { value: *value }),
            (kind, Value::Number(number)) => match number.as_i64().filter(|_| kind != "Float") {
                Some(value) => Property::Integer(IntegerProperty { value }),
                None => Property::Number(NumberProperty { value: number.as_f64()? }),
            },
            ("Color", Value::String(color)) => {
                Property::Color(ColorProperty { value: Color::try_from(color.clone()).ok() })
            }
            ("FilePath", Value::String(path)) => Property::File(TextProperty { value: path.clone() }),
            (kind, Value::String(value)) => match kind.split_once("Enum.") {
                Some((_, of)) => Property::Choice(ChoiceProperty { of: of.to_owned(), value: value.clone() }),
                None => text(value),
            },
            ("EntityRef", _) => Property::Link(TextProperty { value: id_of(value["entityIid"].as_str()?).to_string() }),
            ("Point", _) => {
                let cell = DVec2::new(value["cx"].as_f64()?, value["cy"].as_f64()?);
                Property::Point(PointProperty { value: point(self.in_tiles((cell + 0.5) * f64::from(grid))) })
            }
            (of, Value::Object(members)) => {
                let members =
                    members.iter().filter_map(|(name, member)| Some((name.clone(), self.value("", member, grid)?)));
                Property::Group(GroupProperty { of: of.to_owned(), properties: Properties(members.collect()) })
            }
        })
    }
}
