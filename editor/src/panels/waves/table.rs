//! A row for each wave number, from which a playtest can begin.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2, vec2};
use egui_material_icons::icons::ICON_PLAY_ARROW;
use sandtable_content::{DefKey, Kind};

use super::outlook::{Outlook, Row, color_of};
use crate::{
    editor::Editor,
    panels::{ROW, scrolling},
    widgets::{as_button, clock, named, short, with_icon},
};

const BUTTON: f32 = 140.0;
/// Each column's share of the width.
const COLUMNS: [f32; 7] = [0.09, 0.12, 0.27, 0.12, 0.11, 0.16, 0.13];
/// The column of names, which is set to the left.
const NAMES: usize = 2;

/// Says whether more numbers were asked for.
pub(super) fn show(ui: &mut Ui, editor: &mut Editor, outlook: &Outlook, pointed: Option<u32>) -> bool {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW;
    let headings = ["No.", "Begins", "Wave", "Units", "Level", "Total HP", &outlook.money_title()].map(str::to_owned);
    // One width for the headings and the rows, whether or not a scroll bar takes some.
    let width = (ui.available_width() - BUTTON).max(0.0);
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    cells(ui, rect, &headings, ui.visuals().weak_text_color());
    let (count, mut wants_more) = (outlook.rows.len(), false);
    scrolling().id_salt("numbers").show_rows(ui, ROW, count + usize::from(outlook.is_cut_short), |ui, indices| {
        for index in indices {
            ui.horizontal(|ui| match outlook.rows.get(index) {
                Some(row) => number(ui, editor, outlook, row, width, pointed == Some(row.resolved.number)),
                None if outlook.can_list_more() => wants_more = ui.button("List more waves").clicked(),
                None => _ = ui.weak("The plan goes on. A script can skip to a later wave."),
            });
        }
    });
    wants_more
}

fn number(ui: &mut Ui, editor: &mut Editor, outlook: &Outlook, row: &Row, width: f32, is_pointed: bool) {
    let wave = &row.resolved;
    let children = wave.groups.iter().filter(|group| Some(group.wave) != wave.wave).map(|group| Some(group.wave));
    let names: Vec<String> = std::iter::once(wave.wave).chain(children).map(|wave| outlook.wave_title(wave)).collect();
    let texts = [
        wave.number.to_string(),
        clock(row.begins),
        names.join(" + "),
        short(wave.amount() as f64),
        wave.groups
            .iter()
            .find(|group| outlook.level_counts(group))
            .map_or_else(|| "–".to_owned(), |group| short(group.level)),
        short(row.health),
        short(row.income),
    ];
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::click());
    as_button(&response, || format!("Wave {}", texts.join(" | ")));
    if is_pointed || response.hovered() {
        ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.hovered.bg_fill);
    }
    ui.painter().circle_filled(rect.left_center() + vec2(6.0, 0.0), 4.0, color_of(wave.wave));
    cells(ui, rect, &texts, ui.visuals().text_color());
    if let (true, Some(kind)) = (response.on_hover_ui_at_pointer(|ui| outlook.explain(ui, row)).clicked(), wave.wave) {
        editor.choose(&DefKey::new(Kind::Wave, outlook.rules.waves.id(kind).clone()).path());
    }
    let name = format!("Play from wave {}", wave.number);
    let button = egui::Button::new(with_icon(ICON_PLAY_ARROW, "Play from here")).small().frame_when_inactive(false);
    let hint = outlook.purse(row).map_or_else(|| name.clone(), |purse| format!("{name} with {purse}"));
    if named(ui.add(button), &name).on_hover_text(hint).clicked() {
        editor.start_at_wave(wave.number);
    }
}

fn cells(ui: &Ui, rect: Rect, texts: &[String; 7], color: Color32) {
    let mut left = rect.left();
    for (column, (text, share)) in texts.iter().zip(COLUMNS).enumerate() {
        let cell = Rect::from_min_size(pos2(left, rect.top()), vec2(rect.width() * share, ROW));
        let (at, anchor) = match column {
            NAMES => (cell.left_center() + vec2(14.0, 0.0), Align2::LEFT_CENTER),
            _ => (cell.right_center() - vec2(2.0, 0.0), Align2::RIGHT_CENTER),
        };
        ui.painter_at(cell).text(at, anchor, text, FontId::proportional(12.5), color);
        left = cell.right();
    }
}
