//! Custom properties, a row to each: its name, its kind and its value.

use egui::{Key, TextEdit, Ui, vec2};
use egui_material_icons::icons::ICON_CLOSE;
use sandtable_content::{
    FieldPath,
    fields::{Shape, variant_of},
};
use serde_json::Value;

use super::form::{Entry, Form, Role};
use crate::widgets::{icon_button, named};

const KIND_WIDTH: f32 = 74.0;

impl Form<'_> {
    /// It is ready to be named.
    pub(super) fn add_property(&mut self, all: &FieldPath) {
        let mut paths = (1..).map(|number| all.join(format!("Property {number}")));
        let path = paths.find(|path| self.source.written(path).is_none()).expect("the numbers do not run out");
        self.editor.edit("Add a property", |source| source.set(&path, source.starter(&path)?));
        self.editor.wants_typing = Some(path);
    }

    pub(super) fn property(&mut self, ui: &mut Ui, path: &FieldPath, shape: &'static Shape, value: &Value) {
        let kind = variant_of(value).and_then(|(name, held)| Some((shape.field(name)?, held)));
        let fields = kind.and_then(|(kind, held)| match &kind.shape {
            Shape::Record(group) => Some((path.join(&kind.name), group.get(), held)),
            _ => None,
        });
        ui.push_id(path, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                self.property_name(ui, path, value, (ui.available_width() - KIND_WIDTH - 26.0).max(40.0));
                let entry =
                    Entry { path: path.clone(), label: String::new(), doc: "", shape, value, role: Role::MapEntry };
                ui.allocate_ui(vec2(KIND_WIDTH, ui.available_height()), |ui| self.control(ui, &entry));
                if icon_button(ui, ICON_CLOSE, &format!("Remove {}", self.name(path))).clicked() {
                    self.editor.edit("Remove a property", |source| source.remove(path));
                }
            });
            self.problems_at(ui, path);
            fields
                .into_iter()
                .for_each(|(path, group, held)| _ = ui.indent("value", |ui| self.fields(ui, &path, group, held)));
        });
    }

    /// The name is taken when the field is left, since the row's path depends on it.
    fn property_name(&mut self, ui: &mut Ui, path: &FieldPath, value: &Value, width: f32) {
        let memory = ui.scope_id().with("name");
        let mut name = ui.data(|data| data.get_temp(memory)).unwrap_or_else(|| path.last().to_owned());
        let mut field = TextEdit::singleline(&mut name).desired_width(width - 8.0).show(ui);
        let response = named(field.response.response.clone(), &format!("Name of {}", self.name(path)));
        if self.editor.wants_typing.take_if(|wanted| wanted == path).is_some() {
            crate::widgets::begin_typing(ui, &mut field);
        }
        if response.has_focus() {
            return ui.data_mut(|data| _ = data.insert_temp(memory, name));
        }
        ui.data_mut(|data| data.remove::<String>(memory));
        let renamed = path.parent().join(name.trim());
        if renamed == *path || name.trim().is_empty() || ui.input(|input| input.key_pressed(Key::Escape)) {
            return;
        }
        if self.source.written(&renamed).is_some() {
            return self.editor.notices.info(format!("There is a property “{}” already.", name.trim()));
        }
        self.editor
            .edit("Rename a property", |source| source.set(&renamed, value.clone()).and_then(|()| source.remove(path)));
    }
}
