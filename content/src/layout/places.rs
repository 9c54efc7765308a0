//! Finds the places within a written value by the descriptions of its fields, and moves them.

use glam::DVec2;
use serde_json::{Map, Value, json};

use crate::{
    EditError,
    fields::{Field, Group, Shape, complaint, tidy},
    tiles::{Flips, Motion},
};

/// Moves every place within a value.
pub(super) struct Carrier {
    motion: Motion,
    /// The tiles in a map unit, before and after.
    scales: [f64; 2],
    /// Why the first value that has come out wrong is so.
    complaint: Option<String>,
}

impl Carrier {
    pub fn new(motion: Motion, scales: [f64; 2]) -> Self {
        Self { motion, scales, complaint: None }
    }

    /// Fails if it has taken a place out of range.
    pub fn finish(self) -> Result<(), EditError> {
        self.complaint.map_or(Ok(()), |cause| Err(EditError(format!("something would be moved too far: {cause}"))))
    }

    pub fn carry(&mut self, shape: &Shape, value: &mut Value) {
        if let (Shape::Record(group), Value::Object(entries)) = (shape.present(), &mut *value) {
            self.carry_record(group, entries);
        }
        let enter = |(step, child): (&str, &mut Value)| {
            if child.is_object() || child.as_array().is_some_and(|items| items.iter().any(Value::is_object)) {
                shape.child(step).into_iter().for_each(|shape| self.carry(shape, child));
            }
        };
        match value {
            Value::Array(items) => items.iter_mut().map(|item| ("0", item)).for_each(enter),
            Value::Object(entries) => entries.iter_mut().map(|(key, child)| (key.as_str(), child)).for_each(enter),
            _ => {}
        }
    }

    fn carry_record(&mut self, group: &Group, entries: &mut Map<String, Value>) {
        let turns = self.motion.flips != Flips::default();
        let is_askew = || entries.contains_key("rotation") || entries.get("outline").is_some_and(Value::is_object);
        if turns && group.field("mirrored").is_some() {
            self.turn_picture(group, entries);
        } else if turns && group.field("outline").is_some() && is_askew() {
            self.turn_outline(group, entries);
        } else {
            group.fields.iter().filter(|it| it.is_place).for_each(|it| self.carry_field(group, it, entries));
        }
        if self.motion.flips.mirrors() {
            self.toggle(group, entries, "anticlockwise");
        }
    }

    /// Sets a field, if the group has it. A default is left out.
    fn put(&mut self, group: &Group, entries: &mut Map<String, Value>, name: &str, value: Value) {
        let Some(field) = group.field(name) else { return };
        self.complaint = self.complaint.take().or_else(|| complaint(&field.shape, &value));
        match entries.get_mut(name) {
            Some(own) if *own == value => {}
            _ if field.default == value => _ = entries.shift_remove(name),
            Some(own) => *own = value,
            None => _ = entries.insert(name.into(), value),
        }
    }

    fn toggle(&mut self, group: &Group, entries: &mut Map<String, Value>, switch: &str) {
        self.put(group, entries, switch, (entries.get(switch) != Some(&json!(true))).into());
    }

    /// Any flip is a turn, after a mirror from left to right if it mirrors. Gives the angle that the thing then has.
    fn turn(&mut self, group: &Group, entries: &mut Map<String, Value>) -> f64 {
        let (flips, own) = (self.motion.flips, entries.get("rotation").and_then(Value::as_f64).unwrap_or(0.0));
        let (right, own) = if flips.mirrors() { (DVec2::NEG_X, -own) } else { (DVec2::X, own) };
        let angle =
            (Motion { flips, shift: DVec2::ZERO }.place(right).to_angle().to_degrees().round() + own).rem_euclid(360.0);
        self.put(group, entries, "rotation", written(DVec2::splat(angle))[0].take());
        angle.to_radians()
    }

    /// A decoration turns about its middle.
    fn turn_picture(&mut self, group: &Group, entries: &mut Map<String, Value>) {
        let (at, half) =
            (entries.get("at").and_then(pair).unwrap_or_default(), size_in(group, entries).unwrap_or_default() / 2.0);
        self.put(group, entries, "at", written(self.motion.place(at + half) - half));
        self.turn(group, entries);
        if self.motion.flips.mirrors() {
            self.toggle(group, entries, "mirrored");
        }
    }

    /// A note turns about its place, from which its corners are measured.
    fn turn_outline(&mut self, group: &Group, entries: &mut Map<String, Value>) {
        let (angle, mirrors) = (self.turn(group, entries), self.motion.flips.mirrors());
        let width = if mirrors { size_in(group, entries).unwrap_or_default().x } else { 0.0 };
        let at = self.motion.place(entries.get("at").and_then(pair).unwrap_or_default());
        self.put(group, entries, "at", written(at - DVec2::from_angle(angle) * width));
        let shapes =
            entries.get_mut("outline").and_then(Value::as_object_mut).into_iter().flat_map(|it| it.values_mut());
        for corner in shapes.filter_map(|shape| shape.get_mut("points")?.as_array_mut()).flatten().filter(|_| mirrors) {
            *corner = pair(corner).map_or(corner.clone(), |at| written(DVec2::new(width - at.x, at.y)));
        }
    }

    fn carry_field(&mut self, group: &Group, field: &Field, entries: &mut Map<String, Value>) {
        let is_in_tiles = |number: &Shape| matches!(number, Shape::Number(number) if number.unit == "tiles");
        let [from, to] = match field.shape.present() {
            Shape::Pair(number) if !is_in_tiles(number) => self.scales,
            _ => [1.0; 2],
        };
        let (size, place) = (size_in(group, entries), entries.get(&field.name).unwrap_or(&field.default));
        let area = |at: DVec2| self.motion.area([at * from, at * from + size.unwrap_or_default()]);
        let corner = |place: &Value| pair(place).map_or_else(|| place.clone(), |at| written(area(at)[0] / to));
        let moved = match (field.shape.present(), place) {
            (Shape::List(_), Value::Array(places)) if !places.is_empty() => places.iter().map(corner).collect(),
            (Shape::Pair(_), Value::Array(_)) if pair(place).is_some() => corner(place),
            _ => return,
        };
        self.put(group, entries, &field.name, moved);
        if let Some(size) = size.filter(|_| self.motion.flips.has(Flips::DIAGONAL)) {
            self.put(group, entries, "size", written(DVec2::new(size.y, size.x)));
        }
    }
}

pub(super) fn size_in(group: &Group, entries: &Map<String, Value>) -> Option<DVec2> {
    let field = group.field("size")?;
    pair(entries.get("size").unwrap_or(&field.default))
}

pub(super) fn pair(value: &Value) -> Option<DVec2> {
    Some(DVec2::new(value[0].as_f64()?, value[1].as_f64()?))
}

/// Without the noise that arithmetic leaves in the last digits.
pub(super) fn written(pair: DVec2) -> Value {
    tidy(json!((pair * 1e5).round() / 1e5))
}
