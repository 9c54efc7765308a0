//! What each kind of unit did over the whole run, and the choice of heatmap.

use std::collections::BTreeMap;

use egui::{RichText, Ui};
use sandtable_content::{DefKey, Id, Kind, defs::Price};
use sandtable_sim::{
    Author, Rules, Team,
    history::{HeatKind, Tally},
};

use super::{ROW, scrolling};
use crate::{
    editor::Editor,
    play::lock,
    theme::color32,
    widgets::{advice, giving_way, named, short},
};

const COLUMNS: [(&str, &str); 8] = [
    ("Count", "Units that entered, or times that the card was played"),
    ("Dealt", "Health and shield taken from others, without overkill"),
    ("Taken", "Health and shield lost"),
    ("Kills", "Last blows"),
    ("Deaths", "Units that died"),
    ("Lifetime", "Seconds on the map, on average"),
    ("Cost", "What the cheapest card asks for that many, and what their upgrades cost"),
    ("Value", "Damage dealt for each 1 of the cost"),
];
const NAME_WIDTH: f32 = 190.0;
const NUMBER_WIDTH: f32 = 66.0;

pub(super) struct Totals {
    sorted_by: usize,
}

impl Default for Totals {
    fn default() -> Self {
        Self { sorted_by: 1 }
    }
}

struct Row {
    key: DefKey,
    team: Team,
    numbers: [Option<f64>; COLUMNS.len()],
}

impl Row {
    fn new(rules: &Rules, prices: &BTreeMap<Id, Price>, team: Team, author: Author, tally: &Tally) -> Self {
        let (key, price) = match author {
            Author::Unit(kind) => {
                let id = rules.units.id(kind);
                let price = prices.get(id);
                (DefKey::new(Kind::Unit, id.clone()), price.map(|price| price.amount.0))
            }
            Author::Card(card) => (
                DefKey::new(Kind::Card, rules.cards.id(card).clone()),
                rules.cards[card].forms.last().map(|form| form.cost),
            ),
        };
        let count = f64::from(tally.count);
        let cost = price.map(|price| price * count + tally.spent_on_upgrades).filter(|&cost| cost > 0.0);
        let of_units = |number: f64| (key.kind == Kind::Unit).then_some(number);
        let numbers = [
            Some(count),
            Some(tally.damage_dealt.round()),
            of_units(tally.damage_taken.round()),
            Some(tally.kills.into()),
            of_units(tally.deaths.into()),
            of_units((tally.seconds_alive / count * 10.0).round() / 10.0),
            cost,
            cost.map(|cost| (tally.damage_dealt / cost * 10.0).round() / 10.0),
        ];
        Self { key, team, numbers }
    }
}

fn cell<R>(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui) -> R) -> R {
    let layout = if width == NAME_WIDTH { egui::Layout::left_to_right } else { egui::Layout::right_to_left };
    let add = |ui: &mut Ui| {
        ui.set_min_width(width);
        content(ui)
    };
    ui.allocate_ui_with_layout(egui::vec2(width, ROW), layout(egui::Align::Center), add).inner
}

impl Totals {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Some(frame) = editor.play.recorded() else {
            return advice(
                ui,
                "Press Play (F5). Each kind of unit gets a row here, and the map can show where things happened.",
            );
        };
        let rules = lock(&frame.record).rules.clone();
        let prices = rules.project.prices();
        let mut rows: Vec<_> = frame
            .totals
            .tallies()
            .map(|(team, author, tally)| Row::new(&rules, &prices, team, author, tally))
            .collect();
        if rules.units.keys().len() == 0 {
            return advice(
                ui,
                "This table and the heatmaps are of units, and the project has none. Troops and nodes are in Plots.",
            );
        }
        rows.sort_by(|a, b| {
            b.numbers[self.sorted_by].unwrap_or(-1.0).total_cmp(&a.numbers[self.sorted_by].unwrap_or(-1.0))
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal(|ui| {
            cell(ui, NAME_WIDTH, |ui| heatmap_picker(ui, &mut editor.viewport.heatmap));
            for (index, (title, about)) in COLUMNS.into_iter().enumerate() {
                let button = egui::Button::selectable(self.sorted_by == index, RichText::new(title).strong());
                if named(cell(ui, NUMBER_WIDTH, |ui| ui.add(button)), &format!("Sort by {title}"))
                    .on_hover_text(about)
                    .clicked()
                {
                    self.sorted_by = index;
                }
            }
        });
        scrolling().show_rows(ui, ROW, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                let name = format!("{} ({})", rules.project.title(&row.key), rules.team_title(row.team));
                let numbers = row.numbers.map(|number| number.map_or("–".to_owned(), short));
                ui.horizontal(|ui| {
                    let dot = RichText::new(egui_material_icons::icons::ICON_SQUARE.codepoint)
                        .color(color32(rules.teams[row.team].color));
                    let button = egui::Button::new(giving_way((dot, &name))).frame_when_inactive(false).truncate();
                    if named(cell(ui, NAME_WIDTH, |ui| ui.add(button)), &format!("{name}: {}", numbers.join(", ")))
                        .clicked()
                    {
                        editor.choose(&row.key.path());
                    }
                    numbers.iter().for_each(|number| _ = cell(ui, NUMBER_WIDTH, |ui| ui.label(format!("{number} "))));
                });
            }
        });
    }
}

fn heatmap_picker(ui: &mut Ui, chosen: &mut Option<HeatKind>) {
    let title = |kind: Option<HeatKind>| kind.map_or("No heatmap".to_owned(), |kind| format!("{kind:?} on the map"));
    let picker = egui::ComboBox::from_id_salt("heatmap").width(170.0).selected_text(title(*chosen)).show_ui(ui, |ui| {
        for kind in [None].into_iter().chain(HeatKind::ALL.map(Some)) {
            ui.selectable_value(chosen, kind, title(kind));
        }
    });
    named(picker.response, "Heatmap");
}
