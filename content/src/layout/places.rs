//! Finds the places within a written value by the descriptions of its fields, and moves them.

use glam::DVec2;
use serde_json::{Map, Value, json};

use crate::{
    fields::{Field, Group, Shape, tidy},
    tiles::{Flips, Motion},
};

/// Moves every place within a value.
pub(super) struct Carrier {
    pub motion: Motion,
    /// The tiles in a map unit, before and after.
    pub scales: [f64; 2],
}

impl Carrier {
    pub fn carry(&self, shape: &Shape, value: &mut Value) {
        visit(shape, value, &mut |shape, value| {
            let (Shape::Record(group), Value::Object(entries)) = (shape, value) else { return };
            let flips = self.motion.flips;
            let is_askew = entries.contains_key("rotation") || entries.get("outline").is_some_and(Value::is_object);
            match (flips != Flips::default(), group.field("mirrored"), group.field("outline")) {
                (true, Some(_), _) => self.turn_picture(group, entries),
                (true, _, Some(_)) if is_askew => self.turn_outline(group, entries),
                _ => group.fields.iter().filter(|it| it.is_place).for_each(|it| self.carry_field(group, it, entries)),
            }
            if flips.mirrors() && group.field("anticlockwise").is_some() {
                toggle(entries, "anticlockwise");
            }
        });
    }

    /// Any flip is a turn, after a mirror from left to right if it mirrors. Gives the angle that the thing then has.
    fn turn(&self, entries: &mut Map<String, Value>) -> f64 {
        let (flips, own) = (self.motion.flips, entries.get("rotation").and_then(Value::as_f64).unwrap_or(0.0));
        let (right, own) = if flips.mirrors() { (DVec2::NEG_X, -own) } else { (DVec2::X, own) };
        let angle =
            (Motion { flips, shift: DVec2::ZERO }.place(right).to_angle().to_degrees().round() + own).rem_euclid(360.0);
        entries.insert("rotation".into(), written(DVec2::splat(angle))[0].take());
        angle.to_radians()
    }

    /// A decoration turns about its middle.
    fn turn_picture(&self, group: &Group, entries: &mut Map<String, Value>) {
        let (at, half) =
            (entries.get("at").and_then(pair).unwrap_or_default(), size_in(group, entries).unwrap_or_default() / 2.0);
        entries.insert("at".into(), written(self.motion.place(at + half) - half));
        self.turn(entries);
        if self.motion.flips.mirrors() {
            toggle(entries, "mirrored");
        }
    }

    /// A note turns about its place, from which its corners are measured.
    fn turn_outline(&self, group: &Group, entries: &mut Map<String, Value>) {
        let (angle, mirrors) = (self.turn(entries), self.motion.flips.mirrors());
        let width = if mirrors { size_in(group, entries).unwrap_or_default().x } else { 0.0 };
        let at = self.motion.place(entries.get("at").and_then(pair).unwrap_or_default());
        entries.insert("at".into(), written(at - DVec2::from_angle(angle) * width));
        let shapes =
            entries.get_mut("outline").and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut());
        for corner in shapes.filter_map(|shape| shape.get_mut("points")?.as_array_mut()).flatten().filter(|_| mirrors) {
            *corner = pair(corner).map_or(corner.clone(), |at| written(DVec2::new(width - at.x, at.y)));
        }
    }

    fn carry_field(&self, group: &Group, field: &Field, entries: &mut Map<String, Value>) {
        let is_in_tiles = |number: &Shape| matches!(number, Shape::Number(number) if number.unit == "tiles");
        let [from, to] = match field.shape.present() {
            Shape::Pair(number) if !is_in_tiles(number) => self.scales,
            _ => [1.0; 2],
        };
        let (size, place) = (size_in(group, entries), entries.get(&field.name).unwrap_or(&field.default));
        let area = |at: DVec2| self.motion.area([at * from, at * from + size.unwrap_or_default()]);
        let corner = |place: &Value| pair(place).map_or(place.clone(), |at| written(area(at)[0] / to));
        let moved = match (field.shape.present(), place) {
            (Shape::List(_), Value::Array(places)) if !places.is_empty() => places.iter().map(corner).collect(),
            (Shape::Pair(_), Value::Array(_)) => corner(place),
            _ => return,
        };
        entries.insert(field.name.clone(), moved);
        if let Some(size) = size.filter(|_| self.motion.flips.has(Flips::DIAGONAL)) {
            entries.insert("size".into(), written(DVec2::new(size.y, size.x)));
        }
    }
}

/// Calls `each` with every value within `value`, and with that itself.
fn visit(shape: &Shape, value: &mut Value, each: &mut impl FnMut(&Shape, &mut Value)) {
    each(shape.present(), value);
    let children: Vec<(&str, &mut Value)> = match value {
        Value::Array(items) => items.iter_mut().map(|item| ("0", item)).collect(),
        Value::Object(entries) => entries.iter_mut().map(|(key, child)| (key.as_str(), child)).collect(),
        _ => return,
    };
    for (step, child) in children {
        shape.child(step).into_iter().for_each(|shape| visit(shape, child, each));
    }
}

pub(super) fn size_in(group: &Group, entries: &Map<String, Value>) -> Option<DVec2> {
    pair(entries.get("size").unwrap_or(&group.field("size")?.default))
}

pub(super) fn pair(value: &Value) -> Option<DVec2> {
    Some(DVec2::new(value[0].as_f64()?, value[1].as_f64()?))
}

/// Without the noise that arithmetic leaves in the last digits.
pub(super) fn written(pair: DVec2) -> Value {
    tidy(json!((pair * 1e5).round() / 1e5))
}

fn toggle(entries: &mut Map<String, Value>, switch: &str) {
    entries.insert(switch.into(), (entries.get(switch) != Some(&json!(true))).into());
}
