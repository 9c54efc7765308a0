//! Small controls that several panels use.

use egui::{Align, Button, Layout, Response, RichText, Ui};
use egui_material_icons::{MaterialIcon, icons::*};
use sandtable_content::{Id, Kind, Problem};

use crate::{actions::Action, editor::Editor, focus::keep_in_view, keys::Keymap};

/// Gives a control the name that a screen reader speaks.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    keep_in_view(&response);
    response
}

/// Makes a button of something that paints itself. The name is worked out only for a screen reader.
pub(crate) fn as_button(response: &Response, name: impl Fn() -> String) {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name()));
    keep_in_view(response);
}

/// Whether Enter has just been pressed in a text field.
pub(crate) fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// One of the choices of a list that may be long enough to scroll.
pub(crate) fn choice_row<'a>(ui: &mut Ui, is_chosen: bool, content: impl egui::IntoAtoms<'a>) -> Response {
    let row = ui.selectable_label(is_chosen, content);
    keep_in_view(&row);
    row
}

pub(crate) fn icon_button(ui: &mut Ui, icon: MaterialIcon, name: &str) -> Response {
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        named(ui.add(Button::new(RichText::new(icon.codepoint).size(15.0)).frame_when_inactive(false)), name)
            .on_hover_text(name)
    })
    .inner
}

/// Gives a field the keyboard, with its text selected.
pub(crate) fn begin_typing(ui: &Ui, field: &mut egui::text_edit::TextEditOutput) {
    field.response.request_focus();
    field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
    field.state.clone().store(ui.ctx(), field.response.id);
}

pub(crate) fn with_icon(icon: MaterialIcon, text: &str) -> String {
    format!("{}  {text}", icon.codepoint)
}

pub(crate) fn shortcut(ui: &Ui, action: Action) -> String {
    Keymap::of(ui.ctx()).describe(ui.ctx(), action)
}

/// An action as an icon in a toolbar.
pub(crate) fn action_button(ui: &mut Ui, editor: &mut Editor, action: Action) {
    let about = action.describe();
    let button = Button::selectable(action.is_on(editor), RichText::new(about.icon.codepoint).size(18.0));
    let response = named(ui.add_enabled(action.is_enabled(editor), button), about.label);
    if response.on_hover_text(format!("{}   {}", about.label, shortcut(ui, action))).clicked() {
        editor.actions.push(action);
    }
}

/// An action as a row of a menu.
pub(crate) fn action_item(ui: &mut Ui, editor: &mut Editor, action: Action) {
    let about = action.describe();
    let button = Button::selectable(action.is_on(editor), with_icon(about.icon, about.label))
        .shortcut_text(shortcut(ui, action));
    if named(ui.add_enabled(action.is_enabled(editor), button), about.label).clicked() {
        editor.actions.push(action);
    }
}

/// A row of a list, as wide as the list, whose text is cut short rather than wrapped.
pub(crate) fn list_row<'a>(ui: &mut Ui, is_selected: bool, content: impl egui::IntoAtoms<'a>) -> Response {
    let button = Button::selectable(is_selected, giving_way(content)).right_text("").truncate();
    let row = ui.add(button.min_size(egui::vec2(ui.available_width(), 0.0)));
    keep_in_view(&row);
    row
}

/// Makes the longest text the one that is cut short. egui would cut the first, though that be an icon or a time.
pub(crate) fn giving_way<'a>(content: impl egui::IntoAtoms<'a>) -> egui::Atoms<'a> {
    let mut atoms = egui::Atoms::new(content);
    let length = |atom: &egui::Atom| if let egui::AtomKind::Text(text) = &atom.kind { text.text().len() } else { 0 };
    atoms.iter_mut().max_by_key(|atom| length(atom)).into_iter().for_each(|atom| atom.shrink = true);
    atoms
}

/// A row whose `end` is laid out first, from the right, so that `rest` knows how much room it has.
pub(crate) fn row_ending_in<T>(ui: &mut Ui, end: impl FnOnce(&mut Ui) -> T, rest: impl FnOnce(&mut Ui)) -> T {
    let row = |ui: &mut Ui| {
        let answer = end(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), rest);
        answer
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

/// Takes up this much of a row, however little it holds.
pub(crate) fn cell<T>(ui: &mut Ui, size: egui::Vec2, content: impl FnOnce(&mut Ui) -> T) -> egui::InnerResponse<T> {
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(size.x);
        content(ui)
    })
}

/// What an empty panel says.
pub(crate) fn advice(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    ui.vertical_centered(|ui| ui.add(egui::Label::new(RichText::new(text).weak()).wrap()));
}

pub(crate) fn problem_icon(ui: &Ui, problem: &Problem) -> RichText {
    match problem.is_error() {
        true => RichText::new(ICON_ERROR.codepoint).color(ui.visuals().error_fg_color),
        false => RichText::new(ICON_WARNING.codepoint).color(ui.visuals().warn_fg_color),
    }
}

pub(crate) fn kind_icon(kind: Kind) -> MaterialIcon {
    match kind {
        Kind::Project => ICON_FOLDER,
        Kind::Level => ICON_MAP,
        Kind::Unit => ICON_PERSON,
        Kind::Card => ICON_STYLE,
        Kind::Wave => ICON_WAVES,
        Kind::Building => ICON_FACTORY,
        Kind::Resource => ICON_WATER_DROP,
        Kind::Status => ICON_AC_UNIT,
        Kind::Flag => ICON_FLAG,
        Kind::Growth => ICON_TRENDING_UP,
        Kind::Rarity => ICON_DIAMOND,
        Kind::Tile => ICON_SQUARE,
        Kind::Tileset => ICON_GRID_VIEW,
        Kind::Experiment => ICON_SCIENCE,
    }
}

/// `1 unit`, `2 units`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A message with quotation marks for its backticks, which suit only a terminal.
pub(crate) fn quoted(message: &str) -> String {
    let mut marks = ['“', '”'].into_iter().cycle();
    message.chars().filter_map(|letter| if letter == '`' { marks.next() } else { Some(letter) }).collect()
}

/// `2:05`.
pub(crate) fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}

/// A drop-down list of ids, by their titles.
pub(crate) fn picker<'a>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<Id>,
    choices: impl Iterator<Item = (&'a Id, String)> + Clone,
) {
    let shown = choices
        .clone()
        .find(|(id, _)| Some(*id) == chosen.as_ref())
        .map_or_else(|| "None yet".to_owned(), |(_, title)| title);
    let picker = egui::ComboBox::from_id_salt(name)
        .width(ui.spacing().combo_width.max(96.0))
        .truncate()
        .selected_text(shown)
        .show_ui(ui, |ui| {
            for (id, title) in choices {
                if choice_row(ui, Some(id) == chosen.as_ref(), title).clicked() {
                    *chosen = Some(id.clone());
                }
            }
        });
    named(picker.response, name).on_hover_text(name);
}

/// `12.5k` for 12,500.
pub(crate) fn short(value: f64) -> String {
    if value.abs() >= 1e12 {
        return format!("{value:.1e}");
    }
    let (scale, suffix) =
        [(1e9, "B"), (1e6, "M"), (1e3, "k")].into_iter().find(|(scale, _)| value.abs() >= *scale).unwrap_or((1.0, ""));
    format!("{}{suffix}", (value / scale * 100.0).round() / 100.0 + 0.0)
}
