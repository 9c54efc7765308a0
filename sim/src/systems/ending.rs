//! Decides when the match is over, and who won.

use sandtable_content::defs::{Side, Verdict};

use crate::{
    Event, Outcome, Rules, Team, Teams, World,
    rules::{Condition, Measure, Tags},
};

pub(super) fn judge(world: &mut World, rules: &Rules) {
    let (mut winners, mut is_drawn) = (Teams::default(), false);
    let mut someone_lost = world.graph.is_some() && crate::graph::eliminate(world, rules);
    let mut pass = |world: &mut World, team: Team, verdict| match verdict {
        Verdict::Wins => winners = winners.iter().chain([team]).collect(),
        Verdict::Draws => is_drawn = true,
        Verdict::Loses => (world.teams[team.index()].is_out, someone_lost) = (true, true),
    };
    for (index, end) in rules.ends.iter().enumerate() {
        if !world.team(end.team).is_out && is_met(world, rules, index) {
            pass(world, end.team, end.verdict);
        }
    }
    while let Some((team, verdict)) = world.nexus.verdicts.pop() {
        pass(world, team, verdict);
    }
    let still_in = |team: &Team| !world.team(*team).is_out && !rules.teams[*team].neutral;
    let outcome = match decide(winners.iter().filter(still_in)) {
        None if someone_lost && rules.teams.keys().filter(still_in).count() <= 1 => {
            decide(rules.teams.keys().filter(still_in)).or(Some(Outcome::Draw))
        }
        None if is_drawn => Some(Outcome::Draw),
        outcome => outcome,
    };
    if let Some(outcome) = outcome.filter(|_| world.outcome.is_none()) {
        world.events.push(Event::End { winner: outcome.winner() });
        world.outcome = Some(outcome);
    }
}

/// One winner wins, and several draw.
fn decide(mut winners: impl Iterator<Item = Team>) -> Option<Outcome> {
    let first = winners.next()?;
    Some(if winners.next().is_some() { Outcome::Draw } else { Outcome::Won(first) })
}

fn is_met(world: &mut World, rules: &Rules, index: usize) -> bool {
    let end = &rules.ends[index];
    let stock = |resource| world.team(end.team).stock(resource);
    match end.when {
        Condition::WavesCleared => rules.plan.as_ref().is_some_and(|plan| {
            world.next_wave_at(rules).is_none()
                && world.waves.queue.is_empty()
                && !has_units(world, rules, plan.team, Tags::default())
        }),
        Condition::RunsOut(resource) => stock(resource).is_some_and(|stock| stock.is_empty()),
        Condition::Gathers(resource, amount) => stock(resource).is_some_and(|stock| stock.covers(amount)),
        Condition::UnitsGone(tags) => {
            let is_present = has_units(world, rules, end.team, tags);
            let has_just_died = |event: &Event| matches!(event, Event::Death(unit) if unit.team == end.team && tags.admit(rules.units[unit.kind].tags));
            world.ends_armed[index] = world.ends_armed[index] || is_present || world.events.iter().any(has_just_died);
            world.ends_armed[index] && !is_present
        }
        Condition::HoldsNodes(share) => world.graph().is_some_and(|graph| {
            f64::from(world.graph_totals(end.team).nodes) + 1e-9 >= share * graph.nodes().len() as f64
        }),
        Condition::TimeUp(after) => world.tick >= after,
        Condition::Leads { after, ref by, sudden_death } => {
            let scores = |team| {
                by.iter().map(move |&measure| (team, measure)).map(|(team, measure)| score(world, rules, team, measure))
            };
            let is_time = world.tick == after || (sudden_death && world.tick > after);
            is_time
                && rules.teams[end.team]
                    .side(Side::Enemies)
                    .iter()
                    .all(|enemy| world.team(enemy).is_out || scores(end.team).gt(scores(enemy)))
        }
    }
}

fn score(world: &World, rules: &Rules, team: Team, measure: Measure) -> f64 {
    let units = &world.units;
    match measure {
        Measure::Resource(resource) => world.team(team).stock(resource).map_or(0.0, |stock| stock.held),
        Measure::Nodes => world.graph_totals(team).nodes.into(),
        Measure::Troops => world.graph_totals(team).troops,
        Measure::Health(tags) => {
            let rows = (0..units.len())
                .filter(|&row| units.team[row] == team && tags.admit(rules.units[units.kind[row]].tags));
            rows.map(|row| f64::from(units.health[row])).sum()
        }
    }
}

/// Counts those about to enter, such as what a death has just left behind, but no pickups.
fn has_units(world: &World, rules: &Rules, team: Team, tags: Tags) -> bool {
    let present = world.units.team.iter().copied().zip(world.units.kind.iter().copied());
    let coming = world.arrivals.iter().map(|arrival| (arrival.team, arrival.kind));
    present
        .chain(coming)
        .any(|(owner, kind)| owner == team && tags.admit(rules.units[kind].tags) && rules.units[kind].pickup.is_none())
}

impl Outcome {
    /// As results print it.
    pub fn name(outcome: Option<&Self>) -> &'static str {
        match outcome {
            Some(Self::Won(_)) => "won",
            Some(Self::Draw) => "draw",
            Some(Self::Halted(_)) | None => "unfinished",
        }
    }

    pub fn winner(&self) -> Option<Team> {
        match self {
            Self::Won(team) => Some(*team),
            _ => None,
        }
    }
}
