//! The project's mods: which are on, in what order, what each does, and which one edits go to.

use egui::{Align, Layout, RichText, Ui};
use egui_material_icons::icons::*;
use sandtable_content::{DefKey, EditError, Id, Source, defs::Header, fields::in_words};

use super::{Panel, ROW, scrolling};
use crate::{
    editor::Editor,
    files::Question,
    origin::Origin,
    prompts::Prompt,
    widgets::{advice, counted, icon_button, kind_icon, list_row, named, problem_icon, quoted, with_icon},
};

impl Editor {
    /// An edit after which another level may be the one to start on.
    pub fn change_mods<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Source) -> Result<T, EditError>,
    ) -> Option<T> {
        let first = self.project().first_level().cloned();
        let result = self.edit(label, change)?;
        if let Some(level) = self.project().first_level().filter(|level| Some(*level) != first.as_ref()) {
            self.show_level(level);
        }
        Some(result)
    }

    pub fn create_mod(&mut self, id: &Id, name: &str) {
        if self.edit(&format!("Create the mod {name}"), |source| source.create_mod(id, name)).is_some() {
            self.document.edit_mod(Some(id.clone()));
            self.go_to(&DefKey::header_of(id).path());
        }
    }

    pub fn mod_title(&self, id: &str) -> String {
        self.document.project().title(&DefKey::header_of(&Id::new(id).unwrap_or_default()))
    }
}

/// In the top bar, while edits go to a mod.
pub(crate) fn reminder(ui: &mut Ui, editor: &mut Editor) {
    let Some(id) = editor.document.source().edited_mod().cloned() else { return };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if icon_button(ui, ICON_CLOSE, "Stop editing the mod").clicked() {
            editor.document.edit_mod(None);
        }
        let text = with_icon(ICON_EXTENSION, &format!("Editing {}", editor.mod_title(&id)));
        let hint = "Every change goes into this mod, and the project itself stays as it is.";
        if ui.add(egui::Button::new(text).selected(true).truncate()).on_hover_text(hint).clicked() {
            editor.wanted_panels.push(Panel::Mods);
        }
    });
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal(|ui| {
        if named(ui.button(with_icon(ICON_ADD, "New mod…")), "New mod…").clicked() {
            editor.prompt = Some(Prompt::create("mods".into()));
        }
        named(ui.menu_button(with_icon(ICON_DOWNLOAD, "Add a mod"), |ui| sources(ui, editor)).response, "Add a mod");
        ui.add(egui::Label::new(RichText::new("They load from the top down, so the lowest wins.").weak()).truncate());
    });
    let mods = editor.document.source().mods();
    if mods.is_empty() {
        return advice(
            ui,
            "A mod adds to the project and changes it, and can be switched off. Add one, or make your own.",
        );
    }
    scrolling().show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 8.0);
        for (place, (id, _)) in mods.iter().enumerate() {
            egui::Frame::group(ui.style())
                .show(ui, |ui| ui.push_id((id, place), |ui| one_mod(ui, editor, &mods, place)));
        }
    });
}

fn sources(ui: &mut Ui, editor: &mut Editor) {
    for (label, question) in [("From a pack…", Question::PackToOpen), ("From a folder…", Question::ProjectToOpen)] {
        if ui.button(label).clicked() {
            editor.ask_for_mod(question);
        }
    }
    ui.separator();
    for name in sandtable_assets::mod_names() {
        if ui.button(format!("Example: {}", in_words(name))).on_hover_text("For the tower defense template").clicked() {
            editor.add_mod(Origin::Template(name.to_owned()));
        }
    }
}

fn one_mod(ui: &mut Ui, editor: &mut Editor, mods: &[(Id, bool)], place: usize) {
    let ((id, is_on), project) = (&mods[place], editor.project());
    let (header, title) =
        (project.mods.get(id).cloned().unwrap_or_default(), id.title(project.mods.get(id).map_or("", |it| &it.name)));
    ui.horizontal(|ui| {
        if named(ui.checkbox(&mut { *is_on }, ""), &format!("Load {title}"))
            .on_hover_text("Whether it is loaded")
            .clicked()
        {
            let label = format!("Switch {title} {}", if *is_on { "off" } else { "on" });
            editor.change_mods(&label, |source| source.arrange_mods(|mods| mods[place].1 ^= true));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui, editor, mods, place, &title);
            let text = (RichText::new(&title).strong(), RichText::new(credits(id, &header)).weak());
            let row = ui.with_layout(Layout::left_to_right(Align::Center), |ui| list_row(ui, false, text)).inner;
            if named(row, &format!("{title} (mod)")).on_hover_text("Show its header in the inspector").clicked() {
                editor.go_to(&DefKey::header_of(id).path());
            }
        });
    });
    if !header.description.is_empty() {
        ui.add(egui::Label::new(&header.description).wrap());
    }
    let (folder, mention) = (format!("mods/{id}/"), format!("mod `{id}`"));
    let problems = editor.document.resolved().problems().iter();
    for problem in problems.filter(|it| it.file.starts_with(&folder) || it.message.contains(&mention)).take(5) {
        ui.horizontal_top(|ui| {
            ui.label(problem_icon(ui, problem));
            ui.add(egui::Label::new(quoted(&problem.cause())).wrap());
        });
    }
    changes(ui, editor, id, &title);
}

/// `winter 1.0, by Ann; needs tower_defense`.
fn credits(id: &Id, header: &Header) -> String {
    let needs: Vec<&str> = header.dependencies.iter().map(|id| id.as_str()).collect();
    let parts = [(" ", header.version.clone()), (", by ", header.author.clone()), ("; needs ", needs.join(", "))];
    parts.iter().filter(|(_, text)| !text.is_empty()).fold(id.to_string(), |line, (lead, text)| line + lead + text)
}

/// From right to left.
fn buttons(ui: &mut Ui, editor: &mut Editor, mods: &[(Id, bool)], place: usize, title: &str) {
    let ((id, is_on), project) = (&mods[place], editor.project());
    ui.spacing_mut().item_spacing.x = 2.0;
    if icon_button(ui, ICON_DELETE, &format!("Take {title} out of the project")).clicked() {
        editor.change_mods(&format!("Take out the mod {title}"), |source| source.remove_mod(id));
    }
    if icon_button(ui, ICON_PACKAGE_2, &format!("Build {title} as a pack…")).clicked() {
        editor.ask_to_build(Some(id.clone()));
    }
    let needs = |later: &Id, earlier: &Id| {
        project.mods.get(later).is_some_and(|it| it.dependencies.iter().any(|it| it.0 == *earlier))
    };
    for (icon, when, upper) in
        [(ICON_ARROW_DOWNWARD, "later", Some(place)), (ICON_ARROW_UPWARD, "earlier", place.checked_sub(1))]
    {
        let upper = upper.filter(|&upper| mods.get(upper + 1).is_some_and(|(lower, _)| !needs(lower, &mods[upper].0)));
        let label = format!("Load {title} {when}");
        let is_pressed = ui.add_enabled_ui(upper.is_some(), |ui| icon_button(ui, icon, &label).clicked()).inner;
        if let Some(upper) = upper.filter(|_| is_pressed) {
            editor.change_mods(&label, |source| source.arrange_mods(|mods| mods.swap(upper, upper + 1)));
        }
    }
    let is_edited = editor.document.source().edited_mod() == Some(id);
    let edit = ui.add_enabled(*is_on, egui::Button::new(with_icon(ICON_EDIT, "Edit")).selected(is_edited));
    if named(edit, &format!("Edit {title}"))
        .on_hover_text("Send every change to this mod, and leave the project as it is")
        .clicked()
    {
        editor.document.edit_mod((!is_edited).then(|| id.clone()));
    }
}

fn changes(ui: &mut Ui, editor: &mut Editor, id: &Id, title: &str) {
    let changes = editor.document.source().changes_by(id);
    if changes.is_empty() {
        ui.weak("It changes nothing yet. While it is edited, whatever you make, change, paint or delete goes into it.");
        return;
    }
    let list = egui::CollapsingHeader::new(counted(changes.len(), "change")).id_salt("changes").show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(10.0 * ROW).show_rows(ui, ROW, changes.len(), |ui, rows| {
            for change in &changes[rows] {
                let key = &change.definition;
                let words = format!("{} the {} {}", change.verb, key.kind.noun(), editor.document.project().title(key));
                let row = |ui: &mut Ui| {
                    ui.add_space(8.0);
                    let label = format!("Take back that {title} {words}");
                    if icon_button(ui, ICON_CLOSE, &label).clicked() {
                        editor.change_mods(&label, |source| source.drop_change(id, change));
                    }
                    let content = (RichText::new(kind_icon(key.kind).codepoint).weak(), in_words(&words));
                    if ui
                        .with_layout(Layout::left_to_right(Align::Center), |ui| list_row(ui, false, content))
                        .inner
                        .clicked()
                    {
                        editor.choose(&key.path());
                    }
                };
                ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row));
            }
        });
    });
    named(list.header_response, &format!("Changes by {title}"));
}
