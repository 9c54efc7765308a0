//! The wave numbers that the panel lists, with their threat and their words.

use std::sync::Arc;

use egui::{Color32, Ui};
use sandtable_content::{DefKey, Id, Kind, defs::Color};
use sandtable_sim::{
    Forecast, ResourceKind, Rules, WaveKind,
    rules::{ResolvedWave, WaveGroup},
};

use crate::{
    theme::color32,
    widgets::{clock, short},
};

/// How many numbers of a long plan are listed at first, and at most.
const FIRST_NUMBERS: u32 = 50;
const MOST_NUMBERS: u32 = 1600;
/// A tooltip cuts its lists short at this.
const LISTED: usize = 8;
const COLORS: [u32; 8] = [0x6fa8dc, 0xe8a15c, 0x7cc48a, 0xe07f7f, 0xb295dd, 0xd9c55f, 0x62c2c2, 0xdd92bf];

pub(super) struct Outlook {
    pub rules: Arc<Rules>,
    pub rows: Vec<Row>,
    /// Whether the plan goes on after the rows.
    pub is_cut_short: bool,
    /// The resource that income is counted in: the reward's, or else the first that the waves bring.
    money: Option<ResourceKind>,
}

pub(super) struct Row {
    pub resolved: ResolvedWave,
    /// In seconds, as the ticks of a long plan would overflow.
    pub begins: f64,
    pub ends: f64,
    pub health: f64,
    pub income: f64,
    /// The income of all earlier numbers.
    pub earned: f64,
}

impl Outlook {
    /// Each extension doubles the numbers that are listed.
    pub fn new(rules: Arc<Rules>, extensions: u32) -> Option<Self> {
        let plan = rules.plan.as_ref()?;
        let last = plan.last_wave.unwrap_or(u32::MAX);
        let listed = FIRST_NUMBERS.saturating_mul(2u32.saturating_pow(extensions)).min(MOST_NUMBERS).min(last);
        let mut forecast = Forecast::new(&rules, plan);
        let waves: Vec<_> = (1..=listed)
            .map(|number| plan.resolve(&rules, number))
            .map(|wave| (forecast.threat(&wave), wave))
            .collect();
        let is_earned = |resource: &ResourceKind| waves.iter().any(|(threat, _)| threat.income[resource.index()] > 0.0);
        let money =
            plan.reward.as_ref().map(|reward| reward.resource).or_else(|| rules.resources.keys().find(is_earned));
        let (mut begins, mut earned, mut rows) = (rules.seconds(plan.start), 0.0, Vec::new());
        for (threat, resolved) in waves {
            let ends = begins + rules.seconds(resolved.length);
            let income = money.map_or(0.0, |money| threat.income[money.index()]);
            rows.push(Row { resolved, begins, ends, health: threat.health, income, earned });
            (begins, earned) = (ends, earned + income);
        }
        Some(Self { rules, rows, is_cut_short: listed < last, money })
    }

    pub fn can_list_more(&self) -> bool {
        self.is_cut_short && self.rows.len() < MOST_NUMBERS as usize
    }

    fn title(&self, kind: Kind, id: &Id) -> String {
        self.rules.project.title(&DefKey::new(kind, id.clone()))
    }

    pub fn wave_title(&self, wave: Option<WaveKind>) -> String {
        wave.map_or_else(|| "Nothing".to_owned(), |wave| self.title(Kind::Wave, self.rules.waves.id(wave)))
    }

    pub fn money_title(&self) -> String {
        self.money
            .map_or_else(|| "Income".to_owned(), |money| self.title(Kind::Resource, self.rules.resources.id(money)))
    }

    /// What a playtest from this row begins with, as in `10 Elixir, which is the cap`.
    pub fn purse(&self, row: &Row) -> Option<String> {
        let resource = &self.rules.resources[self.money?];
        let total = resource.start + row.earned;
        let remark = if total > resource.cap { ", which is the cap" } else { "" };
        Some(format!("{} {}{remark}", short(total.clamp(0.0, resource.cap)), self.money_title()))
    }

    pub fn explain(&self, ui: &mut Ui, row: &Row) {
        let wave = &row.resolved;
        ui.set_max_width(320.0);
        ui.strong(format!("Wave {}: {}", wave.number, self.wave_title(wave.wave)));
        ui.weak(format!("From {} to {}", clock(row.begins), clock(row.ends)));
        for group in wave.groups.iter().take(LISTED) {
            ui.separator();
            self.explain_group(ui, group);
        }
        if wave.groups.len() > LISTED {
            ui.weak(format!("and {} more child waves", wave.groups.len() - LISTED));
        }
        ui.separator();
        ui.label(format!("{} HP in all. {}: {}", short(row.health), self.money_title(), short(row.income)));
        if wave.amount() > sandtable_sim::limits::UNITS as u64 {
            ui.colored_label(ui.visuals().error_fg_color, "This is more units than a match can hold, and halts it.");
        }
    }

    fn explain_group(&self, ui: &mut Ui, group: &WaveGroup) {
        let (rules, amount) = (&self.rules, group.amount as f64);
        let wave = &rules.waves[group.wave];
        let units = wave.odds().map(|(kind, odds)| {
            let unit = self.title(Kind::Unit, rules.units.id(kind));
            match (wave.units.len(), wave.single_type) {
                (1, _) => format!("{} × {unit}", short(amount)),
                (_, true) => format!("{} × {unit} ({:.0}%)", short(amount), odds * 100.0),
                (_, false) => format!("about {} × {unit}", short(amount * odds)),
            }
        });
        ui.label(listing(units, if wave.single_type { " or " } else { ", " }));
        let points: Vec<_> = rules.project.levels[&rules.level].spawnpoints.values().collect();
        let places = wave.spawnpoints.iter().map(|&index| points[index]).map(|point| {
            format!(
                "{} ({}, {})",
                point.tags.first().map_or("spawnpoint", String::as_str),
                point.at[0].0,
                point.at[1].0
            )
        });
        ui.weak(format!("Enter at {}", listing(places, ", ")));
        let [from, to] = [wave.delay, wave.delay + wave.window].map(|ticks| short(rules.seconds(ticks)));
        ui.weak(format!("From {from} to {to} s into the wave"));
        ui.weak(match self.level_counts(group) {
            true => format!("Level {}", short(group.level)),
            false => format!("Level {} changes nothing until the level or a unit has a growth", short(group.level)),
        });
    }

    pub fn level_counts(&self, group: &WaveGroup) -> bool {
        let rules = &self.rules;
        let mut units = rules.waves[group.wave].odds().map(|(kind, _)| &rules.units[kind]);
        rules.project.levels[&rules.level].growth.is_some()
            || units.any(|unit| unit.health_growth.or(unit.damage_growth).is_some())
    }
}

fn listing(mut items: impl Iterator<Item = String>, separator: &str) -> String {
    let listed = items.by_ref().take(LISTED).collect::<Vec<_>>().join(separator);
    if items.next().is_some() { listed + " and more" } else { listed }
}

pub(super) fn color_of(wave: Option<WaveKind>) -> Color32 {
    color32(Color::rgb(wave.map_or(0x8a8f99, |wave| COLORS[wave.index() % COLORS.len()])))
}
