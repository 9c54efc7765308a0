//! Each unit or card against each other, on an empty field.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use glam::Vec2;
use sandtable_content::{
    DefKey, Id, Kind, Project,
    defs::{Effect, Goal, Price},
    did_you_mean,
};
use sandtable_sim::{Action, Command, Ticks};
use serde_json::{Value, json};

use super::{Design, require_few_enough};
use crate::{
    Ending, Estimate, Finding, Tally,
    bench::{Bench, Variant},
};

/// The teams' ids.
pub(crate) const SIDES: [&str; 2] = ["a", "b"];
const FIELD: Vec2 = Vec2::new(24.0, 18.0);
/// From the middle to each side's front row, and how much a seed may shift a side.
const HALF_GAP: f32 = 3.0;
const SCATTER: f32 = 1.0;
const PER_ROW: u32 = 10;
/// Costs count as equal if the lower is this share of the higher.
const EQUAL_ENOUGH: f64 = 0.9;
const MOST_COPIES: u32 = 50;
/// A spell that has not cleared the field by then has lost.
const SPELL_SECONDS: f64 = 12.0;
/// It waits until its targets have entered.
const SPELL_DELAY_SECONDS: u32 = 2;

#[derive(Clone, Debug)]
pub struct Contestant {
    pub key: DefKey,
    pub title: String,
    cost: Option<f64>,
    /// It puts down nothing that fights.
    is_spell: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Pairing([(Contestant, u32); 2]);

#[derive(Debug)]
pub struct Duel {
    pub contestants: Vec<Contestant>,
    /// The titles of those that have no cost to be made equal.
    pub left_out: Vec<String>,
    equal_cost: bool,
}

/// How one contestant has done against another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bout {
    pub variant: usize,
    /// Its own first.
    pub copies: [u32; 2],
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub unfinished: u64,
}

impl Bout {
    /// Among the matches that ended.
    pub fn win_rate(&self) -> Option<Estimate> {
        Estimate::of_rate(self.wins, self.wins + self.losses + self.draws)
    }

    fn is_won(&self) -> bool {
        self.wins > self.losses + self.draws + self.unfinished
    }
}

/// How one contestant has done against all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    /// Those against which it won most matches.
    pub beaten: usize,
    pub beats_everything: bool,
    pub beats_nothing: bool,
    pub total: Bout,
}

impl Duel {
    /// Nothing against itself.
    pub fn bout(&self, tallies: &[Tally], own: usize, other: usize) -> Option<Bout> {
        let (first, second) = (own.min(other), own.max(other));
        let variant = (own != other).then(|| second * (second - 1) / 2 + first)?;
        let (tally, order) = (&tallies[variant], if own < other { [0, 1] } else { [1, 0] });
        let copies = self.copies(first, second);
        let [wins, losses] = order.map(|side| tally.count(&Ending::Won(SIDES[side].into())));
        let [draws, unfinished] = [Ending::Draw, Ending::Unfinished].map(|ending| tally.count(&ending));
        Some(Bout { variant, copies: order.map(|side| copies[side]), wins, losses, draws, unfinished })
    }

    pub fn standing(&self, tallies: &[Tally], own: usize) -> Standing {
        let bouts = (0..self.contestants.len()).filter_map(|other| self.bout(tallies, own, other));
        let (mut total, mut beaten, mut has_met_all) = (Bout::default(), 0, true);
        for bout in bouts {
            beaten += usize::from(bout.is_won());
            has_met_all &= tallies[bout.variant].matches() > 0;
            (total.wins, total.losses) = (total.wins + bout.wins, total.losses + bout.losses);
            (total.draws, total.unfinished) = (total.draws + bout.draws, total.unfinished + bout.unfinished);
            total.variant = bout.variant;
        }
        let (beats_everything, beats_nothing) = (beaten + 1 == self.contestants.len(), has_met_all && beaten == 0);
        Standing { beaten, beats_everything, beats_nothing, total }
    }

    /// From the best.
    pub(super) fn findings(&self, tallies: &[Tally]) -> Vec<Finding> {
        let finding = |(index, contestant): (usize, &Contestant)| {
            let standing = self.standing(tallies, index);
            let Bout { variant, unfinished, .. } = standing.total;
            let label =
                contestant.title.clone() + &standing.flag().map(|flag| format!(" ({flag})")).unwrap_or_default();
            Finding { label, estimate: standing.total.win_rate(), unfinished, variant }
        };
        let rank = |finding: &Finding| finding.estimate.map_or(-1.0, |estimate| estimate.value);
        let mut findings: Vec<_> = self.contestants.iter().enumerate().map(finding).collect();
        findings.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        findings
    }

    /// The fewest of each that cost about the same, or else those that come nearest.
    fn copies(&self, first: usize, second: usize) -> [u32; 2] {
        let costs = self.contestants[first].cost.zip(self.contestants[second].cost);
        let Some((a, b)) = costs.filter(|_| self.equal_cost) else { return [1, 1] };
        let (dear, cheap) = (a.max(b), a.min(b));
        let matched = |few: u32| [few, ((f64::from(few) * dear / cheap).round() as u32).min(MOST_COPIES)];
        let is_even = |&[few, many]: &[u32; 2]| {
            let totals = [f64::from(few) * dear, f64::from(many) * cheap];
            totals[0].min(totals[1]) >= totals[0].max(totals[1]) * EQUAL_ENOUGH
        };
        let [few, many] = (1..=5).map(matched).find(is_even).unwrap_or(matched(1));
        if a >= b { [few, many] } else { [many, few] }
    }
}

impl Standing {
    pub fn flag(&self) -> Option<&'static str> {
        let flags = [(self.beats_everything, "beats everything"), (self.beats_nothing, "beats nothing")];
        flags.into_iter().find_map(|(is_so, flag)| is_so.then_some(flag))
    }
}

impl Pairing {
    /// The seed shifts each side a little, or every match would be the same.
    pub fn opening(&self, seed: u32, tick_rate: u32) -> Vec<(Ticks, Command)> {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let mut front = |ahead: f32| {
            let shift = (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * SCATTER;
            (FIELD / 2.0 + Vec2::new(0.0, ahead * HALF_GAP) + shift, ahead)
        };
        let fronts = [front(1.0), front(-1.0)];
        let mut commands = Vec::new();
        for (side, (contestant, copies)) in self.0.iter().enumerate() {
            let (id, (centre, behind)) =
                (contestant.key.id.to_string(), fronts[side ^ usize::from(contestant.is_spell)]);
            for copy in 0..*copies {
                let column = (copy % PER_ROW) as f32 - ((*copies).min(PER_ROW) - 1) as f32 / 2.0;
                let at = centre + Vec2::new(column * 1.2, (copy / PER_ROW) as f32) * behind;
                let action = match contestant.key.kind {
                    Kind::Card => Action::Play { card: id.clone(), at, free: true },
                    _ => Action::Spawn { unit: id.clone(), at, count: 1, spacing: 0.0 },
                };
                commands.push((
                    Ticks(u32::from(contestant.is_spell) * SPELL_DELAY_SECONDS * tick_rate),
                    Command::by(SIDES[side], action),
                ));
            }
        }
        commands.sort_by_key(|(tick, _)| *tick);
        commands
    }

    fn variant(self, level: &DefKey) -> Variant {
        let (mut settings, mut ends) = (Vec::new(), Vec::new());
        for (team, (contestant, copies)) in SIDES.into_iter().zip(&self.0) {
            let name = if *copies > 1 { format!("{} ×{copies}", contestant.title) } else { contestant.title.clone() };
            settings.push((level.path().join("teams").join(team).join("name"), name.into()));
            let when = if contestant.is_spell {
                json!({"time_up": {"after": SPELL_SECONDS}})
            } else {
                json!({"units_gone": {}})
            };
            ends.push(json!({"team": team, "when": when, "result": "loses"}));
        }
        settings.push((level.path().join("end_conditions"), ends.into()));
        Variant { settings, baseline: None, duel: Some(self) }
    }
}

/// With whether it takes part when none are named.
fn contestant(project: &Project, prices: &BTreeMap<Id, Price>, key: DefKey) -> Option<(Contestant, bool)> {
    let fights = |id: &Id| project.units.get(id).is_some_and(|unit| unit.health.0 > 0.0 && unit.pickup.is_none());
    let (cost, is_spell, is_usual) = if key.kind == Kind::Card {
        let card = project.cards.get(&key.id)?;
        let is_spell = !Effect::spawns(&card.effects).iter().any(|spawn| fights(&spawn.unit));
        // It is played for free, which gives it its first form.
        let cost = card.variants.first().and_then(|variant| variant.cost).unwrap_or(card.cost);
        (card.resource.as_ref().map(|_| cost.0), is_spell, card.mirror.is_none())
    } else {
        let unit = project.units.get(&key.id)?;
        let price = prices.get(&key.id);
        let is_armed = !unit.weapons.is_empty() || unit.spawner.is_some() || unit.riders.is_some();
        (price.map(|price| price.amount.0), false, fights(&key.id) && is_armed)
    };
    Some((Contestant { title: project.title(&key), key, cost: cost.filter(|&cost| cost > 0.0), is_spell }, is_usual))
}

/// The field takes the level's place, and keeps its tick rate, collisions and growth. Whatever can move goes for the enemy.
fn prepare_field(bench: &mut Bench, key: &DefKey) -> Result<()> {
    let project = bench.resolved.project().clone();
    let level = &project.levels[&key.id];
    let rank = level.home_team().map_or(1, |id| level.teams[id].level.0);
    let team =
        |color: &str, y: f32| json!({"color": color, "home": [FIELD.x / 2.0, y], "turned": y < 1.0, "level": rank});
    let field = json!({
        "name": "Duel", "size": FIELD, "tick_rate": level.tick_rate, "growth": level.growth,
        "collisions": {"enabled": level.collisions.enabled, "substeps": level.collisions.substeps},
        "deployment": {"delay": 0, "stagger": level.deployment.stagger},
        "teams": {SIDES[0]: team("#55aaff", FIELD.y - 0.5), SIDES[1]: team("#ff5555", 0.5)},
    });
    let mut settings: Vec<(_, Value)> = vec![(key.path(), field)];
    let wanderers =
        project.units.iter().filter(|(_, unit)| unit.movement.as_ref().is_some_and(|it| it.goal != Goal::Enemy));
    let goal = |id: &Id| DefKey::new(Kind::Unit, id.clone()).path().join("movement").join("goal");
    settings.extend(wanderers.map(|(id, _)| (goal(id), "enemy".into())));
    *bench = bench.with(&settings)?;
    Ok(())
}

pub(super) fn plan(kind: Kind, only: Vec<&Id>, equal_cost: bool, bench: &mut Bench) -> Result<(Design, Vec<Variant>)> {
    let project = bench.resolved.project();
    let (all, prices) = (project.ids(kind), project.prices());
    let ids: indexmap::IndexSet<_> =
        if only.is_empty() { all.iter().collect() } else { only.iter().copied().collect() };
    let mut duel = Duel { contestants: Vec::new(), left_out: Vec::new(), equal_cost };
    for id in ids {
        let unknown = || anyhow!("there is no {} `{id}`{}", kind.noun(), did_you_mean(id, &all));
        match contestant(project, &prices, DefKey::new(kind, id.clone())).ok_or_else(unknown)? {
            (_, false) if only.is_empty() => {}
            (contestant, _) if equal_cost && contestant.cost.is_none() => duel.left_out.push(contestant.title),
            (contestant, _) => duel.contestants.push(contestant),
        }
    }
    let count = duel.contestants.len();
    ensure!(
        count >= 2,
        "a duel needs two {} that fight{}",
        kind.plural(),
        if equal_cost { " and have a cost" } else { "" }
    );
    require_few_enough(count * (count - 1) / 2)?;
    let level = DefKey::new(Kind::Level, bench.level.clone());
    prepare_field(bench, &level)?;
    let variant = |(first, second): (usize, usize)| {
        let [a, b] = duel.copies(first, second);
        Pairing([(duel.contestants[first].clone(), a), (duel.contestants[second].clone(), b)]).variant(&level)
    };
    let variants = (0..count).flat_map(|second| (0..second).map(move |first| (first, second))).map(variant).collect();
    Ok((Design::Duel(duel), variants))
}
