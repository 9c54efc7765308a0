//! Questions that must be answered before the designer goes on.

use egui::Ui;
use sandtable_content::{DefKey, FieldPath, Id, Kind, Usage};

use crate::{
    editor::Editor,
    files::Departure,
    presets::Preset,
    widgets::{counted, is_entered, list_row, named},
};

pub(crate) enum Prompt {
    Start(crate::start::Start),
    Unsaved(Departure),
    /// An id for something in `collection`.
    Name {
        collection: FieldPath,
        naming: Naming,
        text: String,
        preset: Preset,
    },
    Delete(FieldPath, Vec<Usage>),
    Dialog(crate::dialogs::Dialog),
}

pub(crate) enum Naming {
    New,
    /// Something new, which this field will then refer to.
    NewFor(FieldPath),
    Renamed(FieldPath),
}

impl Prompt {
    pub fn create(collection: FieldPath) -> Self {
        Self::Name { collection, naming: Naming::New, text: String::new(), preset: Preset::default() }
    }

    pub fn create_for(kind: Kind, field: FieldPath) -> Self {
        let (collection, naming) = (kind.plural().into(), Naming::NewFor(field));
        Self::Name { collection, naming, text: String::new(), preset: Preset::default() }
    }

    pub fn is_waiting(&self) -> bool {
        match self {
            Self::Start(start) => start.is_waiting(),
            Self::Dialog(dialog) => dialog.is_waiting(),
            _ => false,
        }
    }

    pub fn rename(path: FieldPath) -> Self {
        Self::Name {
            collection: path.parent(),
            text: path.last().rsplit(':').next().unwrap_or_default().to_owned(),
            naming: Naming::Renamed(path),
            preset: Preset::default(),
        }
    }
}

pub(crate) fn show(ctx: &egui::Context, editor: &mut Editor) {
    // Work that a crash has left comes before any new start.
    editor.prompt.take_if(|prompt| matches!(prompt, Prompt::Start(_)) && editor.recovery.is_asking());
    let Some(mut prompt) = editor.prompt.take() else { return };
    let modal = modal(ctx, "prompt", |ui| match &mut prompt {
        Prompt::Start(start) => start.show(ui, editor),
        Prompt::Unsaved(departure) => unsaved(ui, editor, departure),
        Prompt::Name { collection, naming, text, preset } => name(ui, editor, collection, naming, text, preset),
        Prompt::Delete(path, usages) => delete(ui, editor, path, usages),
        Prompt::Dialog(dialog) => dialog.show(ui, editor),
    });
    if modal.should_close() {
        ctx.request_repaint();
    } else {
        editor.prompt.get_or_insert(prompt);
    }
}

pub(crate) fn modal<T>(ctx: &egui::Context, name: &str, content: impl FnOnce(&mut Ui) -> T) -> egui::ModalResponse<T> {
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(16);
    egui::Modal::new(egui::Id::unique(name)).frame(frame).show(ctx, |ui| {
        ui.set_width(400.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        content(ui)
    })
}

/// Shows the choices, with whether each can be taken, and Cancel. Any of them closes the prompt.
pub(crate) fn buttons(ui: &mut Ui, choices: &[(&str, bool)]) -> Option<usize> {
    buttons_or(ui, choices, "Cancel")
}

/// The same, with another word for taking none.
pub(crate) fn buttons_or(ui: &mut Ui, choices: &[(&str, bool)], refusal: &str) -> Option<usize> {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = egui::vec2(12.0, 4.0);
        let mut chosen = None;
        for (index, &(label, is_enabled)) in choices.iter().chain(&[(refusal, true)]).enumerate() {
            if ui
                .add_enabled(is_enabled, egui::Button::new(label).selected(index == 0 && !choices.is_empty()))
                .clicked()
            {
                ui.close();
                chosen = Some(index).filter(|&index| index < choices.len());
            }
        }
        chosen
    };
    ui.horizontal(|ui| ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), row).inner).inner
}

fn unsaved(ui: &mut Ui, editor: &mut Editor, departure: &Departure) {
    ui.heading("Save your changes?");
    ui.label(format!("{} has changes that are not saved.", editor.document.title()));
    match buttons(ui, &[("Save", true), ("Discard changes", true)]) {
        Some(0) => editor.save(Some(departure.clone())),
        Some(_) => editor.depart_anyway(departure.clone()),
        None => {}
    }
}

fn name(
    ui: &mut Ui,
    editor: &mut Editor,
    collection: &FieldPath,
    naming: &Naming,
    text: &mut String,
    preset: &mut Preset,
) {
    let renamed = if let Naming::Renamed(path) = naming { Some(path) } else { None };
    let noun = Kind::from_plural(collection.last()).map_or(collection.last().trim_end_matches('s'), |kind| kind.noun());
    ui.heading(renamed.map_or_else(|| format!("New {noun}"), |path| format!("Rename the {noun} “{}”", path.last())));
    let mut field = egui::TextEdit::singleline(text).hint_text("Name").desired_width(f32::INFINITY).show(ui);
    let response = named(field.response.response.clone(), "Id");
    let is_entered = is_entered(&response);
    if !response.has_focus() && ui.memory(|memory| memory.focused().is_none()) {
        crate::widgets::begin_typing(ui, &mut field);
    }
    let source = editor.document.source();
    let owner = match renamed.map(DefKey::of_definition) {
        Some(key) => key.map(|key| key.owner().to_owned()),
        None => {
            source.edited_mod().filter(|_| DefKey::of_definition(&collection.join("it")).is_some()).map(Id::to_string)
        }
    };
    let id = Id::from_name(text).within(&owner.unwrap_or_default());
    let path = collection.join(&id);
    let is_free = source.require_free(&path).is_ok();
    match () {
        () if text.trim().is_empty() || renamed == Some(&path) => {
            ui.weak("Files, paths and scripts know it by this name.")
        }
        () if !is_free => ui.colored_label(ui.visuals().error_fg_color, format!("There is a {noun} “{id}” already.")),
        () if renamed.is_some() => ui.weak(format!("Its id becomes “{id}”, here and wherever it is used.")),
        () => ui.weak(format!("Its id will be “{id}”.")),
    };
    if renamed.is_none() && *collection == Kind::Unit.plural().into() {
        ui.horizontal(|ui| {
            let is_unnamed = text.trim().is_empty() || *text == format!("{preset:?}");
            for choice in Preset::ALL {
                let title = format!("{choice:?}");
                if ui.radio_value(preset, choice, &title).clicked() && is_unnamed {
                    *text = title;
                }
            }
        });
        ui.weak(preset.about());
    }
    let is_valid = is_free && !text.trim().is_empty();
    if buttons(ui, &[(if renamed.is_some() { "Rename" } else { "Create" }, is_valid)]).is_some()
        || (is_entered && is_valid)
    {
        match naming {
            Naming::Renamed(old) => editor.rename(old, &id),
            Naming::NewFor(field) => {
                editor.edit(&format!("Create {id}"), |source| {
                    source.create(&path).and_then(|()| source.set(field, id.as_str()))
                });
            }
            Naming::New if noun == "mod" => editor.create_mod(&id, text.trim()),
            Naming::New => editor.create(&path, text.trim(), *preset),
        }
        ui.close();
    }
}

fn delete(ui: &mut Ui, editor: &mut Editor, path: &FieldPath, usages: &[Usage]) {
    ui.heading(format!("Delete “{}”?", path.last()));
    ui.label(match usages.len() {
        0 => "Its map and everything placed on it go with it.".to_owned(),
        count => format!("It is used in {}. Deleting it removes it there too.", counted(count, "place")),
    });
    egui::ScrollArea::vertical().max_height(220.0).show_rows(ui, 20.0, usages.len(), |ui, rows| {
        for usage in &usages[rows] {
            let (place, text) = match usage {
                Usage::Field(field) => (field.clone(), editor.describe(field)),
                Usage::Painted(layer, [x, y]) => {
                    let level = DefKey::new(Kind::Level, layer.level.clone()).path();
                    let text = format!("{} › painted on {}, first at {x}, {y}", editor.describe(&level), layer.layer);
                    (level, text)
                }
            };
            if list_row(ui, false, text).on_hover_text("Go there").clicked() {
                editor.go_to(&place);
                ui.close();
            }
        }
    });
    if buttons(ui, &[(if usages.is_empty() { "Delete the level" } else { "Delete everywhere" }, true)]).is_some() {
        editor.delete_with_uses(path);
    }
}
