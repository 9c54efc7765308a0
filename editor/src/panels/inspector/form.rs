//! Lays out a value by its shape: rows for plain values, folding sections for the rest.

use egui::{Align, RichText, Ui, collapsing_header::CollapsingState, vec2};
use egui_material_icons::{MaterialIcon, icons::*};
use sandtable_content::{
    FieldPath, Problem, Source,
    fields::{EXTENDS, Group, Keys, Shape, TextStyle, in_words, variant_of},
};
use serde_json::Value;

use crate::{
    definitions::{field_at, steps_in_words},
    editor::Editor,
    focus::{is_menu_key_in, menu_when},
    prompts::Prompt,
    widgets::{cell, giving_way, icon_button, named, problem_icon, quoted},
};

const BUTTON_WIDTH: f32 = 20.0;

/// Shows the fields of the record at `path`.
pub(super) fn show(ui: &mut Ui, editor: &mut Editor, path: &FieldPath) {
    show_from(ui, editor, path, path.steps().len());
}

/// The same, with the first `root_depth` steps of each path left out of its control's name.
pub(super) fn show_from(ui: &mut Ui, editor: &mut Editor, path: &FieldPath, root_depth: usize) {
    let Ok(Shape::Record(group)) = path.shape() else { return };
    let source = editor.snapshot();
    let is_within = |problem: &&Problem| problem.path.as_ref().is_some_and(|at| at.starts_with(path));
    let problems = editor.document.resolved().problems().iter().filter(is_within).cloned().collect();
    let others = super::many::values_of(&source, editor.echo.alike.get(1..).unwrap_or_default());
    let mut form = Form { editor, source: &source, others, problems, root_depth };
    form.problems_at(ui, path);
    form.fields(ui, path, group, source.written(path));
    form.own_values(ui, path);
}

pub(in crate::panels) struct Form<'a> {
    pub editor: &'a mut Editor,
    /// The project as the frame began. Edits show in the next.
    pub source: &'a Source,
    /// What is written for each of the other things that the form's edits are repeated on.
    pub(super) others: Vec<Option<&'a Value>>,
    problems: Vec<Problem>,
    root_depth: usize,
}

/// One value of the form.
pub(super) struct Entry<'a> {
    pub path: FieldPath,
    pub label: String,
    pub doc: &'a str,
    pub shape: &'static Shape,
    /// What is written, or else the default.
    pub value: &'a Value,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Field { is_written: bool },
    Item { index: usize },
    MapEntry,
}

impl<'a> Form<'a> {
    /// For a panel that lays out single fields of several definitions, whose names then begin with the definition's.
    pub fn loose(editor: &'a mut Editor, source: &'a Source) -> Self {
        Self { editor, source, others: Vec::new(), problems: Vec::new(), root_depth: 1 }
    }

    /// One field's control without its label, which shows on hover.
    pub fn cell(&mut self, ui: &mut Ui, path: &FieldPath, width: f32) {
        let Some(field) = field_at(path) else { return };
        let written = self.source.written(path);
        let entry = Entry {
            path: path.clone(),
            label: field.label.clone(),
            doc: &field.doc,
            shape: &field.shape,
            value: written.unwrap_or(&field.default),
            role: Role::Field { is_written: written.is_some() },
        };
        let cell =
            cell(ui, vec2(width, ui.spacing().interact_size.y), |ui| ui.push_id(path, |ui| self.control(ui, &entry)));
        // During a drag it would cover the values below, and what has changed.
        if !ui.input(|input| input.pointer.any_down()) {
            cell.response.on_hover_ui(|ui| explain(ui, &entry));
        }
    }

    /// What a screen reader calls a control, as in `Weapons › 1 › Range`.
    pub fn name(&self, path: &FieldPath) -> String {
        steps_in_words(&path.steps()[self.root_depth..]).collect::<Vec<_>>().join(" › ")
    }

    /// Part of a drag or of typing, which becomes one step when it ends.
    pub fn set(&mut self, path: &FieldPath, value: Value) {
        let label = format!("Change {}", self.editor.describe(path));
        self.editor.continue_gesture(&label, |source| source.set(path, value));
    }

    pub fn switch_on(&mut self, path: &FieldPath) {
        self.editor
            .edit(&format!("Add {}", self.editor.describe(path)), |source| source.set(path, source.starter(path)?));
    }

    pub fn remove(&mut self, verb: &str, path: &FieldPath) {
        self.editor.edit(&format!("{verb} {}", self.editor.describe(path)), |source| source.remove(path));
    }

    pub(super) fn fields(&mut self, ui: &mut Ui, path: &FieldPath, group: &'static Group, written: Option<&Value>) {
        super::previews::show(ui, self.editor.document.project(), path, group, written);
        super::generator::buttons(ui, self.editor, path, &group.name);
        // A mod's folder gives it its id.
        let is_fixed = |name: &str| name == "id" && path.parent() == "mods".into();
        let mut fields: Vec<_> = group.fields.iter().filter(|field| !field.hidden && !is_fixed(&field.name)).collect();
        // Few definitions extend another. In those that do, it explains all the rest.
        fields.sort_by_key(|field| field.name == EXTENDS && written.is_none_or(|fields| fields[EXTENDS].is_null()));
        for field in fields {
            let value = written.and_then(|fields| fields.get(&field.name));
            let is_group = matches!(field.shape, Shape::Record(_));
            let entry = Entry {
                path: path.join(&field.name),
                label: field.label.clone(),
                doc: &field.doc,
                shape: &field.shape,
                value: value.unwrap_or(if is_group { &Value::Null } else { &field.default }),
                role: Role::Field { is_written: value.is_some() },
            };
            self.entry(ui, &entry);
        }
        // Fields that do not exist can only have come from a file. They are shown so that they can be removed.
        for name in written
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(|fields| fields.keys())
            .filter(|name| group.field(name).is_none())
        {
            let entry = Entry {
                path: path.join(name),
                label: name.clone(),
                doc: "",
                shape: &Shape::Nothing,
                value: &Value::Null,
                role: Role::Field { is_written: true },
            };
            self.entry(ui, &entry);
        }
    }

    fn entry(&mut self, ui: &mut Ui, entry: &Entry) {
        let top = ui.cursor().min;
        // Notes come and go above a value as it is typed, and must not take the focus from it by changing its id.
        let own = egui::UiBuilder::new().scope_id(ui.scope_id().with(&entry.path));
        ui.scope_builder(own, |ui| match entry.shape.present() {
            Shape::Record(_) | Shape::List(_) | Shape::Map(..) => self.section(ui, entry),
            Shape::Text(TextStyle::Prose) => {
                ui.label(&entry.label).on_hover_text(entry.doc);
                self.control(ui, entry);
            }
            _ => self.row(ui, entry),
        });
        self.differences(ui, entry);
        if self.editor.reveal.as_ref() == Some(&entry.path) {
            ui.scroll_to_rect(egui::Rect::from_min_size(top, vec2(1.0, 60.0)), Some(Align::Center));
        }
    }

    fn row(&mut self, ui: &mut Ui, entry: &Entry) {
        let variant = match entry.shape {
            Shape::Choice(_) => variant_of(entry.value).and_then(|(name, held)| Some((entry.shape.field(name)?, held))),
            _ => None,
        };
        ui.horizontal(|ui| {
            let height = ui.spacing().interact_size.y;
            // A number's control has the menu too.
            let has_key = !matches!(entry.shape.present(), Shape::Number(_))
                && is_menu_key_in(&ui.response().with_new_rect(ui.available_rect_before_wrap()));
            if let Role::Field { .. } = entry.role {
                let width = (ui.available_width() * 0.34).clamp(64.0, 140.0);
                cell(ui, vec2(width, height), |ui| {
                    let parent = self.inherited_from(&entry.path);
                    let text = RichText::new(&entry.label);
                    let label = egui::Label::new(if parent.is_some() { text.italics() } else { text }).wrap();
                    let label = ui.add(label.selectable(false).sense(egui::Sense::CLICK)).on_hover_ui(|ui| {
                        explain(ui, entry);
                        parent.iter().for_each(|parent| _ = ui.weak(format!("Inherited from {parent}")));
                    });
                    menu_when(label.secondary_clicked() || has_key, &label, |ui| self.field_menu(ui, &entry.path));
                });
            }
            let buttons = if matches!(entry.role, Role::Item { .. }) { 2.0 } else { 1.0 };
            let width = (ui.available_width() - buttons * (BUTTON_WIDTH + 2.0)).max(40.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            cell(ui, vec2(width, height), |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                self.control(ui, entry);
            });
            self.buttons(ui, entry);
        });
        self.provenance(ui, entry);
        self.problems_at(ui, &entry.path);
        self.nested_fields(ui, &entry.path);
        if let Some((variant, held)) = variant
            && let Shape::Record(group) = &variant.shape
        {
            ui.indent("variant", |ui| self.fields(ui, &entry.path.join(&variant.name), group, held));
        }
    }

    /// What a right-click on a field's name or slider offers.
    pub fn field_menu(&mut self, ui: &mut Ui, path: &FieldPath) {
        let verb = if self.editor.is_pinned(path) { "Unpin from" } else { "Pin to" };
        if ui.button(format!("{verb} the Tuning panel")).clicked() {
            self.editor.toggle_pin(path);
        }
        self.editor.lab_menu(ui, path);
    }

    /// The buttons at the end of an entry's row, from left to right.
    fn buttons(&mut self, ui: &mut Ui, entry: &Entry) {
        let (path, name) = (&entry.path, self.name(&entry.path));
        let pressed =
            |ui: &mut Ui, icon: MaterialIcon, verb: &str| icon_button(ui, icon, &format!("{verb} {name}")).clicked();
        match entry.role {
            Role::Field { is_written: true }
                if !matches!(
                    entry.shape,
                    Shape::Reference(_) | Shape::Optional(_) | Shape::List(_) | Shape::Map(..) | Shape::Record(_)
                ) =>
            {
                if self.stands_alone(path) && pressed(ui, ICON_RESTART_ALT, "Reset") {
                    self.remove("Reset", path);
                }
            }
            Role::Field { .. } => {}
            Role::Item { index } => {
                if ui.add_enabled_ui(index > 0, |ui| pressed(ui, ICON_ARROW_UPWARD, "Move up")).inner {
                    let label = format!("Reorder {}", self.editor.describe(&path.parent()));
                    self.editor
                        .edit(&label, |source| source.rearrange(&path.parent(), |items| items.swap(index - 1, index)));
                }
                if pressed(ui, ICON_CLOSE, "Remove") {
                    self.remove("Remove", path);
                }
            }
            Role::MapEntry => {
                if pressed(ui, ICON_EDIT, "Rename") {
                    self.editor.prompt = Some(Prompt::rename(path.clone()));
                }
                if pressed(ui, ICON_CLOSE, "Remove") {
                    self.editor.delete(path);
                }
            }
        }
    }

    fn section(&mut self, ui: &mut Ui, entry: &Entry) {
        let (path, name, shape) = (&entry.path, self.name(&entry.path), entry.shape.present());
        let is_optional = matches!(entry.shape, Shape::Optional(_));
        let count = entry.value.as_array().map(Vec::len).or(entry
            .value
            .as_object()
            .filter(|_| matches!(shape, Shape::Map(..)))
            .map(|map| map.len()));
        let has_content = count != Some(0) && !(is_optional && entry.value.is_null());
        // Groups that have only their defaults, and long lists, start folded.
        let longest = if matches!(shape, Shape::List(item) if matches!(**item, Shape::Record(_))) { 3 } else { 8 };
        let starts_open =
            !entry.value.is_null() && entry.role != Role::MapEntry && count.is_none_or(|count| count <= longest);
        let memory = egui::Id::unique(("section", path, self.editor.projects_opened));
        let mut fold = CollapsingState::load_with_default_open(ui.ctx(), memory, starts_open);
        if self.editor.reveal.as_ref().is_some_and(|wanted| wanted.starts_with(path)) {
            fold.set_open(true);
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let arrow = if fold.is_open() && has_content { ICON_EXPAND_MORE } else { ICON_CHEVRON_RIGHT };
            let arrow = RichText::new(arrow.codepoint)
                .color(ui.visuals().text_color().gamma_multiply(if has_content { 1.0 } else { 0.25 }));
            let summary =
                count.map_or_else(String::new, |count| if count == 0 { "none".to_owned() } else { count.to_string() });
            let buttons = if matches!(entry.role, Role::Field { .. }) { 1.0 } else { 2.0 };
            let title = egui::Button::new(giving_way((
                arrow,
                RichText::new(&entry.label).strong(),
                RichText::new(summary).weak().small(),
            )))
            .right_text("")
            .truncate()
            .frame(false);
            let title = ui.add_sized(
                [ui.available_width() - buttons * (BUTTON_WIDTH + 2.0), ui.spacing().interact_size.y],
                title,
            );
            if named(title, &name).on_hover_ui(|ui| explain(ui, entry)).clicked() {
                fold.toggle(ui);
            }
            if is_optional {
                if named(ui.checkbox(&mut !entry.value.is_null(), ""), &format!("Has {name}"))
                    .on_hover_text(entry.doc)
                    .clicked()
                {
                    if has_content { self.remove("Remove", path) } else { self.switch_on(path) }
                }
            } else if matches!(shape, Shape::List(_) | Shape::Map(..))
                && icon_button(ui, ICON_ADD, &format!("Add to {name}")).clicked()
            {
                self.add_to(path, shape, count.unwrap_or(0));
                fold.set_open(true);
            }
            self.buttons(ui, entry);
        });
        self.provenance(ui, entry);
        self.problems_at(ui, path);
        if has_content {
            fold.show_body_unindented(ui, |ui| ui.indent("content", |ui| self.content(ui, entry)));
        } else {
            // Whatever fills it next, here or elsewhere, should be seen.
            fold.set_open(true);
        }
        fold.store(ui.ctx());
    }

    fn add_to(&mut self, path: &FieldPath, shape: &Shape, count: usize) {
        if let Shape::Map(Keys::Names, _) = shape {
            self.add_property(path);
        } else if let Shape::Map(..) = shape {
            self.editor.prompt = Some(Prompt::create(path.clone()));
        } else {
            self.editor.edit(&format!("Add to {}", self.editor.describe(path)), |source| {
                let item = source.starter(&path.join(count))?;
                source.rearrange(path, |items| items.push(item))
            });
        }
    }

    fn content(&mut self, ui: &mut Ui, Entry { path, shape, value, .. }: &Entry) {
        let about = |shape: &Shape| match shape {
            Shape::Record(group) => (group.get().name.as_str(), group.get().doc.as_str()),
            _ => ("", ""),
        };
        match shape.present() {
            Shape::Record(group) => self.fields(ui, path, group, Some(value)),
            Shape::List(shape) => {
                let (noun, doc) = about(shape);
                for (index, value) in value.as_array().into_iter().flatten().enumerate() {
                    self.entry(
                        ui,
                        &Entry {
                            path: path.join(index),
                            label: format!("{noun} {}", index + 1),
                            doc,
                            shape,
                            value,
                            role: Role::Item { index },
                        },
                    );
                }
            }
            Shape::Map(Keys::Names, shape) => {
                let entries: std::collections::BTreeMap<_, _> = value.as_object().into_iter().flatten().collect();
                entries.into_iter().for_each(|(name, value)| self.property(ui, &path.join(name), shape, value));
            }
            Shape::Map(_, shape) => {
                let entries: std::collections::BTreeMap<_, _> = value.as_object().into_iter().flatten().collect();
                for (key, value) in entries {
                    self.entry(
                        ui,
                        &Entry {
                            path: path.join(key),
                            label: in_words(key),
                            doc: about(shape).1,
                            shape,
                            value,
                            role: Role::MapEntry,
                        },
                    );
                }
            }
            _ => {}
        }
    }

    pub(super) fn problems_at(&self, ui: &mut Ui, path: &FieldPath) {
        for problem in self.problems.iter().filter(|problem| problem.path.as_ref() == Some(path)) {
            ui.horizontal_top(|ui| {
                ui.label(problem_icon(ui, problem));
                ui.add(egui::Label::new(RichText::new(quoted(&in_words(&problem.message))).small()).wrap());
            });
        }
    }
}

fn explain(ui: &mut Ui, entry: &Entry) {
    ui.set_max_width(280.0);
    ui.strong(&entry.label);
    ui.label(entry.doc);
    if let Shape::Number(number) = entry.shape.present() {
        ui.weak(format!("From {} to {} {}", number.min, number.max, number.unit));
    }
    ui.label(RichText::new(entry.path.to_string()).monospace().weak().size(11.0));
}
