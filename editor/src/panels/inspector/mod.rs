//! Shows whatever is selected, with controls that are generated from the field descriptions.

mod controls;
mod experiment;
mod form;
mod generator;
mod linked;
mod live;
mod logic;
mod many;
mod marks;
mod overrides;
mod pictures;
mod previews;
mod properties;
mod provenance;

use egui::{Align, Layout, RichText, Ui};
use egui_material_icons::icons::{ICON_CONTENT_COPY, ICON_DELETE, ICON_EDIT};
use sandtable_content::{DefKey, FieldPath, Id, defs::Tile, fields::Shape};

pub(super) use form::Form;

use super::scrolling;
use crate::{
    actions::Action,
    editor::{Editor, Selection},
    widgets::{advice, icon_button, kind_icon},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let selection = editor.selection.clone();
    let place = match &selection {
        Selection::Value(path) => path.to_string(),
        other => format!("{:?}", std::mem::discriminant(other)),
    };
    scrolling().id_salt(place).show(ui, |ui| {
        // Clear of the scroll bar, which floats over the edge.
        ui.set_max_width(ui.available_width() - 8.0);
        match selection {
            Selection::Value(path) => value(ui, editor, &path),
            Selection::Things(paths) if paths.len() == 1 => editor.echoing(&[], |editor| value(ui, editor, &paths[0])),
            Selection::Things(paths) if !paths.is_empty() => many::show(ui, editor, &paths),
            Selection::Pictures(tileset, cells) => pictures::show(ui, editor, &tileset, &cells),
            Selection::Live(unit, kind) => live::show(ui, editor, unit, kind),
            _ if editor.level().is_some() => value(ui, editor, &editor.level_path()),
            _ => advice(ui, "Select something in the Project panel to edit it here."),
        }
    });
    editor.reveal = None;
}

fn header(ui: &mut Ui, editor: &mut Editor, key: Option<&DefKey>, title: &str, subtitle: &str) {
    ui.horizontal(|ui| {
        if let Some(key) = key {
            match editor.portrait(key, 28.0) {
                Some(portrait) => ui.add(portrait),
                None => ui.label(RichText::new(kind_icon(key.kind).codepoint).size(24.0).weak()),
            };
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (action, icon) in
                [(Action::Delete, ICON_DELETE), (Action::Duplicate, ICON_CONTENT_COPY), (Action::Rename, ICON_EDIT)]
            {
                if action.is_enabled(editor) && icon_button(ui, icon, action.describe().label).clicked() {
                    editor.actions.push(action);
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(title).heading().strong()).truncate())
            });
        });
    });
    ui.add(egui::Label::new(RichText::new(subtitle).weak().small()).wrap());
    ui.separator();
}

fn value(ui: &mut Ui, editor: &mut Editor, path: &FieldPath) {
    let (Some((key, steps)), Ok(Shape::Record(group))) = (DefKey::split(path), path.shape()) else { return };
    if steps.is_empty() {
        header(
            ui,
            editor,
            Some(&key),
            &editor.project().title(&key),
            &format!(
                "{}  ·  {}",
                editor.document.source().nested_in(&key).map_or(&key, |(file, _)| file).file(),
                group.doc
            ),
        );
        provenance::summary(ui, editor, &key);
    } else if let Some((id, level)) = editor.selected_block().zip(editor.level())
        && let Some(block) = level.blocks.get(&id)
    {
        let kind = crate::circuit::kinds().iter().find(|kind| kind.name == block.does.name());
        header(ui, editor, None, &block.title(), kind.map_or("", |kind| &kind.doc));
        logic::block(ui, editor, &id, block);
    } else {
        let number = if path.parent().last() == "nodes" { path.last() } else { "" };
        header(ui, editor, None, format!("{} {number}", group.name).trim_end(), &group.doc);
        logic::room(ui, editor);
    }
    form::show(ui, editor, path);
}

/// `Wall: solid`, `Mud: 0.5× speed`.
pub(super) fn describe_meaning(id: &Id, tile: &Tile) -> String {
    let traits = [
        (tile.solid, "solid".to_owned()),
        (!tile.solid && !tile.buildable, "no building".to_owned()),
        (!tile.solid && tile.speed.0 != 1.0, format!("{}× speed", tile.speed.0)),
    ];
    let traits: Vec<String> = traits.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect();
    format!("{}: {}", id.title(&tile.name), if traits.is_empty() { "open".to_owned() } else { traits.join(", ") })
}
