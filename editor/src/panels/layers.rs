//! The level's layers, the topmost first, under their groups.

use std::collections::BTreeSet;

use egui::{Key, RichText, Sense, Ui};
use egui_material_icons::icons::*;
use sandtable_content::defs::{Layer, Level};
use serde_json::json;

use super::scrolling;
use crate::{
    actions::Action,
    editor::Editor,
    focus::{asks_for_menu, context_menu},
    generators::first_generator,
    tools::Switch,
    widgets::{action_item, advice, icon_button, list_row, named, with_icon},
};

const INDENT: f32 = 10.0;

#[derive(Default)]
pub(super) struct Layers {
    /// What is being renamed, and the name so far.
    naming: Option<(Subject, String)>,
    folded: BTreeSet<String>,
}

#[derive(Clone, PartialEq)]
enum Subject {
    Layer(usize),
    /// With the groups around it, as in `Town/Roofs`.
    Group(String),
}

/// The index of the layer that is being dragged.
struct Dragged(usize);

/// A layer's group and those around it, the outermost first.
fn groups_of(layer: &Layer) -> impl Iterator<Item = &str> {
    let ends = layer.group.match_indices('/').map(|(end, _)| end).chain([layer.group.len()]);
    ends.filter(|&end| end > 0).map(|end| &layer.group[..end])
}

fn members(level: &Level, group: &str) -> Vec<usize> {
    (0..level.layers.len()).filter(|&index| groups_of(&level.layers[index]).any(|own| own == group)).collect()
}

impl Layers {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Some(level) = editor.level() else {
            return advice(ui, "Layers belong to a level. Make one in the Project panel.");
        };
        let layers = editor.layers_path();
        if let Some(index) =
            editor.wants_typing.take_if(|it| it.parent() == layers).and_then(|it| it.last().parse().ok())
        {
            self.rename(&level, Subject::Layer(index));
        }
        ui.horizontal(|ui| buttons(ui, editor));
        if let Some((index, layer)) = editor.active_layer() {
            ui.horizontal(|ui| opacity(ui, editor, index, &layer));
        }
        if level.layers.is_empty() {
            advice(ui, "Add a layer to paint on.");
        }
        ui.spacing_mut().item_spacing = egui::vec2(1.0, 1.0);
        scrolling().show(ui, |ui| {
            let mut open: Vec<&str> = Vec::new();
            for (index, layer) in level.layers.iter().enumerate().rev() {
                let groups: Vec<&str> = groups_of(layer).collect();
                let shown = groups.iter().position(|group| self.folded.contains(*group));
                for (depth, group) in groups.iter().enumerate().take(shown.map_or(usize::MAX, |depth| depth + 1)) {
                    if open.get(depth) != Some(group) {
                        ui.push_id((index, depth), |ui| {
                            self.row(ui, editor, &level, Subject::Group(group.to_string()), depth)
                        });
                    }
                }
                if shown.is_none() {
                    ui.push_id(&layer.id, |ui| self.row(ui, editor, &level, Subject::Layer(index), groups.len()));
                }
                open = groups;
            }
        });
    }

    fn rename(&mut self, level: &Level, subject: Subject) {
        self.naming = title(level, &subject).map(|title| (subject, title));
    }

    fn row(&mut self, ui: &mut Ui, editor: &mut Editor, level: &Level, subject: Subject, depth: usize) {
        let title = title(level, &subject).unwrap_or_default();
        let indices = match &subject {
            Subject::Layer(index) => vec![*index],
            Subject::Group(group) => members(level, group),
        };
        ui.horizontal(|ui| {
            for (switch, icons) in [
                (Switch::Hidden, [ICON_VISIBILITY, ICON_VISIBILITY_OFF]),
                (Switch::Locked, [ICON_LOCK_OPEN_RIGHT, ICON_LOCK]),
            ] {
                let is_on = indices.iter().all(|&index| switch.is_on(&level.layers[index]));
                let button = ui.scope(|ui| {
                    ui.multiply_opacity(if switch == Switch::Locked && !is_on { 0.35 } else { 1.0 });
                    icon_button(ui, icons[usize::from(is_on)], &format!("{} {title}", switch.verb(!is_on)))
                });
                if button.inner.clicked() {
                    editor.switch_layers(switch, &indices, &title);
                }
            }
            ui.add_space(depth as f32 * INDENT);
            match &subject {
                _ if self.naming.as_ref().is_some_and(|(named, _)| *named == subject) => {
                    self.name_field(ui, editor, level)
                }
                Subject::Layer(index) => self.layer(ui, editor, level, *index, &title),
                Subject::Group(group) => self.group(ui, editor, level, group, &title),
            }
        });
    }

    fn layer(&mut self, ui: &mut Ui, editor: &mut Editor, level: &Level, index: usize, title: &str) {
        let layer = &level.layers[index];
        let icon = layer.generated.as_ref().map(|_| ICON_CASINO).or(layer.image.as_ref().map(|_| ICON_IMAGE));
        let text = icon.map_or(title.to_owned(), |icon| with_icon(icon, title));
        let row = list_row(ui, editor.tools.layer.as_ref() == Some(&layer.id), text).interact(Sense::drag());
        let row = named(row, &format!("{title} (layer)"));
        row.dnd_set_drag_payload(Dragged(index));
        if row.clicked() || asks_for_menu(&row) {
            editor.choose_layer(index);
        }
        if row.double_clicked() {
            self.rename(level, Subject::Layer(index));
        }
        let is_upper_half = ui.ctx().pointer_latest_pos().is_some_and(|pointer| pointer.y < row.rect.center().y);
        land(ui, editor, &row, is_upper_half, index + usize::from(is_upper_half), &layer.group);
        context_menu(&row, |ui| {
            if ui.button(with_icon(ICON_EDIT, "Rename")).clicked() {
                self.rename(level, Subject::Layer(index));
            }
            if named(ui.button(with_icon(ICON_CREATE_NEW_FOLDER, "Put in a new group")), "Put in a new group").clicked()
            {
                let within = if layer.group.is_empty() { String::new() } else { format!("{}/", layer.group) };
                let group =
                    (1..).map(|number| format!("{within}Group {number}")).find(|it| members(level, it).is_empty());
                editor.regroup_layers("Group a layer", [(index, group.unwrap_or_default())]);
            }
            for action in [
                Action::DuplicateLayer,
                Action::MergeLayer,
                Action::HideOthers,
                Action::LockOthers,
                Action::DeleteLayer,
            ] {
                action_item(ui, editor, action);
            }
        });
    }

    fn group(&mut self, ui: &mut Ui, editor: &mut Editor, level: &Level, group: &str, title: &str) {
        let icon = if self.folded.contains(group) { ICON_CHEVRON_RIGHT } else { ICON_EXPAND_MORE };
        let row =
            named(list_row(ui, false, (icon.codepoint, RichText::new(title).strong())), &format!("{title} (group)"));
        if row.clicked() && !self.folded.remove(group) {
            self.folded.insert(group.to_owned());
        }
        if row.double_clicked() {
            self.rename(level, Subject::Group(group.to_owned()));
        }
        // Above the heading is outside the group.
        let is_upper_half = ui.ctx().pointer_latest_pos().is_some_and(|pointer| pointer.y < row.rect.center().y);
        let (top, around) =
            (members(level, group).last().map_or(0, |top| top + 1), group.rsplit_once('/').map_or("", |it| it.0));
        land(ui, editor, &row, is_upper_half, top, if is_upper_half { around } else { group });
        context_menu(&row, |ui| {
            if named(ui.button(with_icon(ICON_EDIT, "Rename")), "Rename the group").clicked() {
                self.rename(level, Subject::Group(group.to_owned()));
            }
            if named(ui.button(with_icon(ICON_FOLDER_OFF, "Ungroup")), "Ungroup").clicked() {
                replace_group(editor, "Ungroup layers", level, group, "");
            }
        });
    }

    /// Enter or a click elsewhere takes the name, and Esc does not.
    fn name_field(&mut self, ui: &mut Ui, editor: &mut Editor, level: &Level) {
        let Some((_, name)) = &mut self.naming else { return };
        let mut field = egui::TextEdit::singleline(name).desired_width(f32::INFINITY).show(ui);
        let response = named(field.response.response.clone(), "New name");
        if !response.lost_focus() {
            if !response.has_focus() {
                crate::widgets::begin_typing(ui, &mut field);
            }
            return;
        }
        let is_wanted = |(subject, name): &(Subject, String)| {
            !ui.input(|input| input.key_pressed(Key::Escape))
                && !name.trim().is_empty()
                && title(level, subject).as_ref() != Some(name)
        };
        match self.naming.take().filter(is_wanted) {
            Some((Subject::Layer(index), name)) => {
                let path = editor.layers_path().join(index).join("name");
                editor.edit("Rename a layer", |source| source.set(&path, name.trim()));
            }
            Some((Subject::Group(group), name)) => replace_group(editor, "Rename a group", level, &group, name.trim()),
            None => {}
        }
    }
}

fn title(level: &Level, subject: &Subject) -> Option<String> {
    match subject {
        Subject::Layer(index) => level.layers.get(*index).map(|layer| layer.id.title(&layer.name)),
        Subject::Group(group) => group.rsplit('/').next().map(str::to_owned),
    }
}

/// With no new name, what the group holds joins the group around it.
fn replace_group(editor: &mut Editor, label: &str, level: &Level, group: &str, name: &str) {
    let around = group.rsplit_once('/').map_or("", |(around, _)| around);
    let renamed = |index: usize| {
        let parts =
            [around, name, &level.layers[index].group[group.len()..]].into_iter().flat_map(|part| part.split('/'));
        (index, parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"))
    };
    editor.regroup_layers(label, members(level, group).into_iter().map(renamed));
}

/// Lets a dragged layer land at one edge of a row: in a group, and under the layer that is now at `gap`.
fn land(ui: &Ui, editor: &mut Editor, row: &egui::Response, is_above: bool, gap: usize, group: &str) {
    if row.dnd_hover_payload::<Dragged>().is_some() {
        let y = if is_above { row.rect.top() } else { row.rect.bottom() };
        ui.painter().hline(row.rect.x_range(), y, (2.0, ui.visuals().hyperlink_color));
    }
    if let Some(&Dragged(from)) = row.dnd_release_payload().as_deref() {
        editor.move_layer("Reorder the layers", from, gap - usize::from(from < gap), group);
    }
}

fn buttons(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for action in
        [Action::AddLayer, Action::DuplicateLayer, Action::RaiseLayer, Action::LowerLayer, Action::DeleteLayer]
    {
        let about = action.describe();
        if ui.add_enabled_ui(action.is_enabled(editor), |ui| icon_button(ui, about.icon, about.label)).inner.clicked() {
            editor.actions.push(action);
        }
        if action == Action::AddLayer {
            ui.add_enabled_ui(action.is_enabled(editor), |ui| other_sorts_of_layer(ui, editor));
        }
    }
}

fn other_sorts_of_layer(ui: &mut Ui, editor: &mut Editor) {
    if icon_button(ui, ICON_CASINO, "Add a generated layer").clicked() {
        let fields = json!({"generated": first_generator(&editor.project())});
        editor.add_layer_on_top("Add a generated layer", "generated", fields);
    }
    if icon_button(ui, ICON_ADD_PHOTO_ALTERNATE, "Add an image layer").clicked() {
        editor.add_layer_on_top("Add an image layer", "image", json!({"image": {}}));
    }
}

fn opacity(ui: &mut Ui, editor: &mut Editor, index: usize, layer: &Layer) {
    let mut percent = (layer.opacity.0 * 100.0).round();
    ui.weak("Opacity");
    ui.spacing_mut().slider_width = (ui.available_width() - 44.0).max(24.0);
    let slider =
        named(ui.add(egui::Slider::new(&mut percent, 0.0..=100.0).integer().show_value(false)), "Layer opacity slider");
    ui.weak(format!("{percent}%"));
    if slider.changed() {
        let path = editor.layers_path().join(index).join("opacity");
        editor.continue_gesture("Change a layer's opacity", |source| source.set(&path, percent / 100.0));
    }
}
