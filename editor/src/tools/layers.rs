//! Adding, copying, ordering, hiding, locking and removing layers, and resizing the level.

use sandtable_content::{
    EditError, FieldPath, Id, LayerKey, Source,
    defs::Layer,
    layout::Frame,
    tiles::{CellSet, Motion, Slot},
};
use serde_json::{Value, json};

use crate::editor::{Editor, Selection};

/// A switch that a layer has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Switch {
    Hidden,
    Locked,
}

impl Switch {
    pub fn is_on(self, layer: &Layer) -> bool {
        if self == Self::Hidden { !layer.visible } else { layer.locked }
    }

    pub fn verb(self, turns_on: bool) -> &'static str {
        match (self, turns_on) {
            (Self::Hidden, true) => "Hide",
            (Self::Hidden, false) => "Show",
            (Self::Locked, true) => "Lock",
            (Self::Locked, false) => "Unlock",
        }
    }
}

impl Editor {
    pub fn layers_path(&self) -> FieldPath {
        self.level_path().join("layers")
    }

    /// The layer in hand, and its place from the bottom.
    pub fn active_layer(&self) -> Option<(usize, Layer)> {
        let level = self.level()?;
        let index = level.layers.iter().position(|layer| Some(&layer.id) == self.tools.layer.as_ref())?;
        Some((index, level.layers[index].clone()))
    }

    /// The path of the layer that the inspector shows, if it shows one.
    pub fn selected_layer(&self) -> Option<&FieldPath> {
        let Selection::Value(path) = &self.selection else { return None };
        (path.parent() == self.layers_path()).then_some(path)
    }

    /// Those that are shown and not locked.
    pub(super) fn open_layers(&self) -> Vec<Id> {
        let level = self.level().unwrap_or_default();
        level.layers.iter().filter(|layer| layer.visible && !layer.locked).map(|layer| layer.id.clone()).collect()
    }

    /// Takes a layer in hand, and shows it in the inspector unless something on the map is selected.
    pub fn choose_layer(&mut self, index: usize) {
        let Some(id) = self.level().and_then(|level| Some(level.layers.get(index)?.id.clone())) else { return };
        self.tools.layer = Some(id);
        if self.tools.cells.is_none() {
            self.selection = Selection::Value(self.layers_path().join(index));
        }
    }

    pub fn step_layer(&mut self, steps: isize) {
        let index = self.active_layer().and_then(|(index, _)| index.checked_add_signed(steps));
        index.into_iter().for_each(|index| self.choose_layer(index));
    }

    /// Puts a layer with these fields above the one in hand, and in its group. `fill` may paint it.
    fn add_layer(
        &mut self,
        label: &str,
        name: &str,
        mut fields: Value,
        fill: impl FnOnce(&mut Source, &LayerKey) -> Result<(), EditError>,
    ) {
        let (index, group) = self.active_layer().map(|(index, layer)| (index + 1, layer.group)).unwrap_or_default();
        fields["group"] = group.into();
        self.insert_layer(label, name, index, fields, fill);
    }

    /// The inspector then shows it, for its settings.
    pub fn add_layer_on_top(&mut self, label: &str, name: &str, fields: Value) {
        let index = self.level().unwrap_or_default().layers.len();
        self.insert_layer(label, name, index, fields, |_, _| Ok(()));
        self.go_to(&self.layers_path().join(index));
    }

    fn insert_layer(
        &mut self,
        label: &str,
        name: &str,
        index: usize,
        mut fields: Value,
        fill: impl FnOnce(&mut Source, &LayerKey) -> Result<(), EditError>,
    ) {
        let (level, list) = (self.level().unwrap_or_default(), self.layers_path());
        let key = self.layer_key(&Id::from_name(name).unused(|id| level.layers.iter().any(|layer| layer.id == *id)));
        fields["id"] = json!(key.layer);
        let added = self.edit(label, |source| {
            source.rearrange(&list, |layers| layers.insert(index.min(layers.len()), json!({})))?;
            source.set(&list.join(index), fields)?;
            fill(source, &key)
        });
        added.into_iter().for_each(|()| self.choose_layer(index));
    }

    pub fn add_empty_layer(&mut self) {
        self.add_layer("Add a layer", "layer", json!({}), |_, _| Ok(()));
    }

    pub fn duplicate_layer(&mut self) {
        let Some((index, layer)) = self.active_layer() else { return };
        let mut fields = self.document.source().written(&self.layers_path().join(index)).cloned().unwrap_or_default();
        fields["name"] = format!("{} copy", layer.id.title(&layer.name)).into();
        fields["imported"] = false.into();
        let (original, decorations) = (self.layer_key(&layer.id), self.decorations_on(&layer.id));
        self.add_layer("Duplicate a layer", &layer.id, fields, |source, key| {
            *source.layer_mut(key)? = source.layer_mut(&original)?.clone();
            decorations.iter().try_for_each(|decoration| {
                let id = Id::random();
                source.duplicate(decoration, &id)?;
                source.set(&decoration.parent().join(id).join("layer"), key.layer.as_str())
            })
        });
    }

    fn decorations_on(&self, layer: &Id) -> Vec<FieldPath> {
        let (level, all) = (self.level().unwrap_or_default(), self.level_path().join("decorations"));
        level.decorations_on(Some(layer)).into_iter().map(|(id, _)| all.join(id)).collect()
    }

    /// Copies or moves the selected cells of the layer in hand to a new layer above it.
    pub fn layer_from_selection(&mut self, moves: bool) {
        let Some(((_, layer), cells)) = self.active_layer().zip(self.tools.cells.clone()) else { return };
        let (shown, original) = (self.shown_tiles(), self.layer_key(&layer.id));
        let label = format!("{} the selection to a new layer", if moves { "Move" } else { "Copy" });
        self.add_layer(&label, "layer", json!({}), |source, key| {
            if moves {
                source.layer_mut(&original)?.fill(&cells, Slot::EMPTY);
            }
            source.layer_mut(key)?.copy(&shown, &cells, Motion::default(), cells.size())
        });
    }

    /// Paints the layer in hand onto the one below, and removes it.
    pub fn merge_layer_down(&mut self) {
        let Some((index @ 1.., layer)) = self.active_layer() else { return };
        // A sketch may have the tiles of an earlier state.
        if layer.generated.is_some() {
            self.document.checked();
        }
        let (shown, level) = (self.shown_tiles(), self.level().unwrap_or_default());
        let [upper, lower] = [&layer, &level.layers[index - 1]].map(|layer| self.layer_key(&layer.id));
        let (cells, decorations) = (shown.painted_among(&CellSet::all(level.cells())), self.decorations_on(&layer.id));
        let merged = self.edit("Merge a layer down", |source| {
            source.layer_mut(&lower)?.copy(&shown, &cells, Motion::default(), cells.size())?;
            decorations.iter().try_for_each(|it| source.set(&it.join("layer"), lower.layer.as_str()))?;
            source.remove_layer(&upper)
        });
        merged.into_iter().for_each(|()| self.choose_layer(index - 1));
    }

    pub fn delete_layer(&mut self) {
        let Some((index, layer)) = self.active_layer() else { return };
        let (key, decorations) = (self.layer_key(&layer.id), self.decorations_on(&layer.id));
        self.edit("Delete a layer", |source| {
            source.remove_things(&key.level, decorations).and_then(|()| source.remove_layer(&key))
        });
        self.choose_layer(index.saturating_sub(1));
    }

    /// At the edge of a group, the layer first leaves that or enters the next, and stays where it is.
    pub fn shift_layer(&mut self, steps: isize) {
        let Some(((index, layer), level)) = self.active_layer().zip(self.level()) else { return };
        let Some((to, next)) = index.checked_add_signed(steps).and_then(|to| Some((to, level.layers.get(to)?))) else {
            return;
        };
        let label = if steps > 0 { "Raise the layer" } else { "Lower the layer" };
        self.move_layer(label, index, if next.group == layer.group { to } else { index }, &next.group);
    }

    /// `to` is its place afterwards.
    pub fn move_layer(&mut self, label: &str, from: usize, to: usize, group: &str) {
        let list = self.layers_path();
        self.edit(label, |source| {
            source.set(&list.join(from).join("group"), group)?;
            source.rearrange(&list, |layers| {
                let layer = layers.remove(from);
                layers.insert(to.min(layers.len()), layer);
            })
        });
        self.choose_layer(to);
    }

    /// Puts each layer in its group.
    pub fn regroup_layers(&mut self, label: &str, groups: impl IntoIterator<Item = (usize, String)>) {
        let list = self.layers_path();
        self.edit(label, |source| {
            groups.into_iter().try_for_each(|(index, group)| source.set(&list.join(index).join("group"), group))
        });
    }

    /// Turns the switch on for all of these layers, or off if it is on for them all. `subject` names them.
    pub fn switch_layers(&mut self, switch: Switch, indices: &[usize], subject: &str) {
        let (level, list) = (self.level().unwrap_or_default(), self.layers_path());
        let turns_on = !indices.iter().all(|&index| switch.is_on(&level.layers[index]));
        let (field, value) = if switch == Switch::Hidden { ("visible", !turns_on) } else { ("locked", turns_on) };
        self.edit(&format!("{} {subject}", switch.verb(turns_on)), |source| {
            indices.iter().try_for_each(|index| source.set(&list.join(index).join(field), value))
        });
    }

    /// For the layer in hand, or for all the others.
    pub fn switch_active_layer(&mut self, switch: Switch, means_others: bool) {
        let Some(((active, layer), level)) = self.active_layer().zip(self.level()) else { return };
        let indices: Vec<usize> = (0..level.layers.len()).filter(|&index| (index != active) == means_others).collect();
        let subject = if means_others { "the other layers".to_owned() } else { layer.id.title(&layer.name) };
        self.switch_layers(switch, &indices, &subject);
    }

    pub fn resize_level(&mut self, label: &str, frame: Frame, removes_things: bool) {
        let (project, id) = (self.project(), self.level.clone());
        // Everything moves alike, which leaves symmetry nothing to do.
        let resized = self.document.edit(label, |source| {
            let left_out = if removes_things { frame.things_left_out(source, &project, &id) } else { Vec::new() };
            source.remove_things(&id, left_out)?;
            source.resize_level(&project, &id, frame)
        });
        match resized {
            Ok(()) => (self.tools.cells, self.tools.stroke_end) = (None, None),
            Err(error) => self.notices.error(error),
        }
        self.viewport.fit();
    }

    pub fn crop_to_selection(&mut self) {
        let bounds = self.tools.cells.as_ref().and_then(|cells| cells.bounds());
        bounds.into_iter().for_each(|bounds| self.resize_level("Crop to the selection", bounds.into(), true));
    }

    pub fn crop_to_contents(&mut self) {
        match Frame::around_contents(self.document.source(), self.document.project(), &self.level) {
            Some(frame) => self.resize_level("Crop to the contents", frame, false),
            None => self.notices.info("The level is bare, so there is nothing to crop it to."),
        }
    }
}
