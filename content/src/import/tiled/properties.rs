//! Tiled's custom properties.

use serde::Deserialize;
use serde_json::Value;

use super::Converter;
use crate::{
    defs::*,
    import::things::{text, thing_id},
    tiled,
};

impl Converter<'_, '_> {
    /// The class of what holds them, if that has no other place, becomes one more.
    pub(super) fn properties(&mut self, given: &[tiled::Property], class: &Option<String>) -> Properties {
        let mut properties = Properties::default();
        properties.0.extend(class.iter().filter(|class| !class.is_empty()).map(|class| ("class".into(), text(class))));
        for property in given {
            match property.name.clone().filter(|name| !name.is_empty()) {
                Some(name) => _ = properties.0.insert(name, self.property(property)),
                None => self.to.lose("a property that has no name"),
            }
        }
        properties
    }

    /// A value that is not of its type is kept as text.
    fn property(&mut self, given: &tiled::Property) -> Property {
        let words = match &given.value {
            Value::String(words) => words.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        let of = given.propertytype.clone().unwrap_or_default();
        let kind = given.r#type.as_deref().unwrap_or(match &given.value {
            Value::Bool(_) => "bool",
            Value::Number(number) if number.is_f64() => "float",
            Value::Number(_) => "int",
            Value::Object(_) => "class",
            Value::Array(_) => "list",
            _ => "string",
        });
        let number = words.trim().parse::<f64>().ok().filter(|number| number.abs() <= 9e15);
        let typed = match kind {
            "string" | "int" if !of.is_empty() => Some(Property::Choice(ChoiceProperty { of, value: words.clone() })),
            "string" => Some(text(&words)),
            "int" => {
                number.filter(|it| it.fract() == 0.0).map(|it| Property::Integer(IntegerProperty { value: it as i64 }))
            }
            "float" => number.map(|value| Property::Number(NumberProperty { value })),
            "bool" => {
                Some(Property::Switch(SwitchProperty { value: !matches!(&*words.to_lowercase(), "false" | "0" | "") }))
            }
            "color" if words.is_empty() => Some(Property::Color(ColorProperty { value: None })),
            "color" => {
                tiled::parse_color(&words).ok().map(|color| Property::Color(ColorProperty { value: Some(color) }))
            }
            "file" => Some(Property::File(TextProperty { value: words.clone() })),
            "object" => number
                .map(|id| if id == 0.0 { String::new() } else { thing_id(id).to_string() })
                .map(|value| Property::Link(TextProperty { value })),
            "class" => {
                let mut members = tiled::Property::all_in(given.value.as_object().cloned().unwrap_or_default());
                members.extend_from_slice(&given.properties);
                Some(Property::Group(GroupProperty { of, properties: self.properties(&members, &None) }))
            }
            "list" => {
                let item = |item: &Value| {
                    let typed = tiled::Property::deserialize(item).ok().filter(|_| item.get("value").is_some());
                    self.property(&typed.unwrap_or(tiled::Property { value: item.clone(), ..Default::default() }))
                };
                Some(Property::List(ListProperty {
                    items: given.value.as_array().into_iter().flatten().map(item).collect(),
                }))
            }
            _ => None,
        };
        typed.unwrap_or_else(|| {
            self.to.lose(format!(
                "the type `{kind}` of the property `{}`, which is kept as text",
                given.name.as_deref().unwrap_or_default()
            ));
            text(words)
        })
    }
}
