//! A duel's results: how often each row beats each column.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2, epaint::TextShape, vec2};
use egui_material_icons::icons::{ICON_TRENDING_DOWN, ICON_TROPHY};
use sandtable_lab::{
    Study,
    methods::{Bout, Duel},
};

use super::{Click, shade};
use crate::{
    editor::Editor,
    panels::grid::Grid,
    widgets::{as_button, counted},
};

const CELL: Vec2 = vec2(28.0, 20.0);
const CORNER: Vec2 = vec2(190.0, 78.0);

#[derive(Default)]
pub(super) struct View {
    order: Order,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Order {
    #[default]
    Wins,
    Name,
    /// Rows by how they do against this contestant.
    Against(usize),
}

fn rate(bout: Option<Bout>) -> f64 {
    bout.and_then(|bout| bout.win_rate()).map_or(-1.0, |estimate| estimate.value)
}

impl View {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, study: &Study, duel: &Duel) -> Click {
        if !duel.left_out.is_empty() {
            ui.add(
                egui::Label::new(
                    egui::RichText::new(format!("Left out, as they have no cost: {}", duel.left_out.join(", "))).weak(),
                )
                .truncate(),
            );
        }
        let (tallies, count) = (study.tallies(), duel.contestants.len());
        let standings: Vec<_> = (0..count).map(|own| duel.standing(tallies, own)).collect();
        let title = |index: usize| duel.contestants[index].title.as_str();
        let mut columns: Vec<_> = (0..count).collect();
        match self.order {
            Order::Name => columns.sort_by_key(|&index| title(index)),
            _ => columns.sort_by(|&a, &b| rate(Some(standings[b].total)).total_cmp(&rate(Some(standings[a].total)))),
        }
        let mut rows = columns.clone();
        if let Order::Against(other) = self.order
            && other < count
        {
            rows.sort_by(|&a, &b| rate(duel.bout(tallies, b, other)).total_cmp(&rate(duel.bout(tallies, a, other))));
        }
        let (mut click, font) = (None, FontId::proportional(12.0));
        let grid = Grid { corner: CORNER, cell: CELL, rows: count, columns: count };
        grid.show(ui, "duel", None, |ui, rect, row, column| {
            let (visuals, painter) = (ui.visuals().clone(), ui.painter().clone());
            let sense = |name: String| {
                let response = ui.interact(rect, ui.scope_id().with((row, column)), Sense::click());
                as_button(&response, || name.clone());
                if response.hovered() {
                    painter.rect_stroke(rect, 0, visuals.widgets.hovered.fg_stroke, egui::StrokeKind::Inside);
                }
                response.on_hover_text(name)
            };
            match (row.map(|row| rows[row]), column.map(|column| columns[column])) {
                (None, None) => {
                    let area = Rect::from_min_size(rect.left_bottom() - vec2(0.0, 24.0), vec2(rect.width(), 22.0));
                    let mut ui = ui.new_child(
                        egui::UiBuilder::new().max_rect(area).layout(egui::Layout::left_to_right(egui::Align::Center)),
                    );
                    ui.weak("Sort by");
                    ui.selectable_value(&mut self.order, Order::Wins, "wins");
                    ui.selectable_value(&mut self.order, Order::Name, "name");
                }
                (None, Some(other)) => {
                    let ink = if self.order == Order::Against(other) {
                        visuals.hyperlink_color
                    } else {
                        visuals.text_color()
                    };
                    let galley = painter.layout_no_wrap(title(other).to_owned(), font.clone(), ink);
                    let start = rect.center_bottom() + vec2(-galley.size().y / 2.0, -3.0);
                    painter.add(TextShape::new(start, galley, ink).with_angle(-std::f32::consts::FRAC_PI_2));
                    if sense(format!("Sort by the results against {}", title(other))).clicked() {
                        self.order = Order::Against(other);
                    }
                }
                (Some(own), None) => {
                    let standing = &standings[own];
                    let (icon, ink) = match (standing.beats_everything, standing.beats_nothing) {
                        (true, _) => (ICON_TROPHY.codepoint, visuals.warn_fg_color),
                        (_, true) => (ICON_TRENDING_DOWN.codepoint, visuals.error_fg_color),
                        _ => ("", visuals.text_color()),
                    };
                    let name = painter.with_clip_rect(rect.with_max_x(rect.right() - 62.0));
                    name.text(rect.left_center() + vec2(2.0, 0.0), Align2::LEFT_CENTER, title(own), font.clone(), ink);
                    let total = standing.total.win_rate().map(|it| format!("{:.0}%", it.value)).unwrap_or_default();
                    painter.text(
                        rect.right_center() - vec2(6.0, 0.0),
                        Align2::RIGHT_CENTER,
                        format!("{icon} {total}"),
                        font.clone(),
                        ink,
                    );
                    let beaten = standing
                        .flag()
                        .map_or_else(|| format!("beats {} of {}", standing.beaten, count - 1), str::to_owned);
                    if sense(format!("{} {beaten}", title(own))).clicked() {
                        editor.choose(&duel.contestants[own].key.path());
                    }
                }
                (Some(own), Some(other)) => {
                    let Some(bout) = duel.bout(tallies, own, other) else { return };
                    let (text, [fill, ink]) = match bout.win_rate() {
                        Some(estimate) => (format!("{:.0}", estimate.value), shade(estimate.value / 100.0)),
                        None => (
                            if bout.unfinished > 0 { "–" } else { "" }.to_owned(),
                            [Color32::from_gray(128).gamma_multiply(0.15), visuals.text_color()],
                        ),
                    };
                    painter.rect_filled(rect.shrink(0.5), 1, fill);
                    painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(11.0), ink);
                    let side = |index, copies: u32| {
                        if copies > 1 { format!("{} ×{copies}", title(index)) } else { title(index).to_owned() }
                    };
                    let pair = format!("{} against {}", side(own, bout.copies[0]), side(other, bout.copies[1]));
                    let Bout { wins, losses, draws, unfinished, .. } = bout;
                    let score = format!(
                        "{}, {losses} lost, {draws} drawn, {unfinished} unfinished",
                        counted(wins as usize, "win")
                    );
                    if sense(format!("{pair}: {score}")).clicked() {
                        click = Some((bout.variant, pair));
                    }
                }
            }
        });
        click
    }
}
