//! Custom properties: named values that the simulation ignores, and that are kept for other programs.

use std::{collections::BTreeMap, ops::Deref};

use schemars::{JsonSchema, json_schema};
use serde::{Deserialize, Serialize};

use super::{Color, Point};

/// Properties by their names, which are free text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Properties(pub BTreeMap<String, Property>);

impl Deref for Properties {
    type Target = BTreeMap<String, Property>;
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl JsonSchema for Properties {
    fn inline_schema() -> bool {
        true
    }
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Properties".into()
    }
    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        json_schema!({"type": "object", "x-keys": "name", "additionalProperties": generator.subschema_for::<Property>()})
    }
}

choice! {
    /// A value of your own. The simulation ignores it, and exports carry it.
    pub enum Property {
        /// Any text.
        Text(TextProperty),
        /// A number.
        Number(NumberProperty),
        /// A whole number.
        Integer(IntegerProperty),
        /// On or off.
        Switch(SwitchProperty),
        /// A colour.
        Color(ColorProperty),
        /// The path of a file.
        File(TextProperty),
        /// The id of something placed in the level.
        Link(TextProperty),
        /// A place in the level.
        Point(PointProperty),
        /// One of the values of a named set.
        Choice(ChoiceProperty),
        /// Properties that belong together.
        Group(GroupProperty),
        /// Values in order.
        List(ListProperty),
    }
}

record! {
    /// A custom property that holds text.
    pub struct TextProperty {
        /// The text.
        pub value: String,
    }
}

record! {
    /// A custom property that holds a number.
    pub struct NumberProperty {
        /// The number.
        #[schemars(range(min = -1e18, max = 1e18), extend("x-slider" = 100))]
        pub value: f64,
    }
}

record! {
    /// A custom property that holds a whole number.
    pub struct IntegerProperty {
        /// The number.
        #[schemars(range(min = -9e15, max = 9e15), extend("x-slider" = 100))]
        pub value: i64,
    }
}

record! {
    /// A custom property that is on or off.
    pub struct SwitchProperty {
        /// Whether it is on.
        pub value: bool,
    }
}

record! {
    /// A custom property that holds a colour.
    pub struct ColorProperty {
        /// The colour, if one is chosen.
        #[schemars(extend("x-starter" = "#ffffff"))]
        pub value: Option<Color>,
    }
}

record! {
    /// A custom property that holds a place.
    pub struct PointProperty {
        /// The place.
        #[schemars(extend("x-place" = true))]
        pub value: Point,
    }
}

record! {
    /// A custom property that holds one of the values of a named set.
    pub struct ChoiceProperty {
        /// The name of the set.
        pub of: String,
        /// The chosen value.
        pub value: String,
    }
}

record! {
    /// A custom property that holds others.
    pub struct GroupProperty {
        /// The name of the class that it is an instance of, if any.
        pub of: String,
        /// What it holds.
        pub properties: Properties,
    }
}

record! {
    /// A custom property that holds values in order.
    pub struct ListProperty {
        /// The values.
        pub items: Vec<Property>,
    }
}
