//! Fights, and what a hero's death does to them.

use glam::Vec2;
use sandtable_content::defs::Output;
use serde::Serialize;

use super::{Cause, SignalId, sensors};
use crate::{
    Block, Refusal, Rules, Steering, Team, Teams, Ticks, World,
    keys::Key,
    rules::{Effect, MobRule},
    systems,
    world::{Arrival, Lineage},
};

/// After a hero's death no fight starts for at least this many seconds, in which the circuit settles.
const SHORTEST_REST: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Fights {
    /// Every fight that has started since the last reset.
    started: Vec<Block>,
    /// Those that have yet to be won, by key.
    running: Vec<Running>,
    has_hero_died: bool,
    rest_until: Ticks,
    /// Fights that got power during that rest.
    held_back: Vec<Block>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Running {
    fight: Block,
    start: Option<SignalId>,
    has_mobs: bool,
}

/// A fight's started output is the truth about it, and `senses` says that it is won.
pub(super) fn take_turn(world: &mut World, rules: &Rules, fight: Block, mobs: &[MobRule], has_power: bool) {
    let has_started = world.is_on(fight, Output::Started);
    if has_power && !has_started && world.are_fights_resting() {
        world.nexus.fights.held_back.push(fight);
    } else if has_power && !has_started {
        let start = world.put_out(rules, fight, Output::Started, true).and_then(|cause| cause.signal);
        let Fights { started, running, .. } = &mut world.nexus.fights;
        started.push(fight);
        running.insert(running.partition_point(|other| other.fight < fight), Running { fight, start, has_mobs: true });
        world.nexus.blocks[fight.index()].senses = false;
        for mob in mobs {
            let arrival = Arrival::new(rules, mob.kind, mob.team, mob.at);
            let fight = rules.units[mob.kind].pickup.is_none().then_some(fight);
            world.spawn(rules, Arrival { lineage: Lineage { fight, ..arrival.lineage }, ..arrival });
        }
    }
    let is_won = has_started && world.nexus.blocks[fight.index()].senses;
    world.put_out(rules, fight, Output::Main, is_won);
}

pub(super) fn review(world: &mut World, rules: &Rules) {
    if std::mem::take(&mut world.nexus.fights.has_hero_died) {
        reset(world, rules);
    }
    while !world.are_fights_resting()
        && let Some(fight) = world.nexus.fights.held_back.pop()
    {
        world.wake(rules, fight, Cause::default());
    }
    if !world.nexus.fights.running.is_empty() {
        find_winners(world, rules);
    }
}

/// A fight goes on while any of its mobs lives, waits to enter, or is yet to come of a shot or a delayed effect.
fn find_winners(world: &mut World, rules: &Rules) {
    let mut running = std::mem::take(&mut world.nexus.fights.running);
    running.iter_mut().for_each(|fight| fight.has_mobs = false);
    let (units, may_spawn) = (&world.units, |effects: &[Effect]| effects.iter().any(Effect::may_spawn));
    // One that a block has just killed has yet to die, and may leave something behind.
    let living = (0..units.len()).filter(|&row| units.health[row].is_finite()).map(|row| units.lineage[row]);
    let coming = world.arrivals.iter().map(|arrival| arrival.lineage);
    let pending = world.pending.iter().filter(|it| may_spawn(&it.rule.effects)).map(|it| it.cast.lineage);
    let flying = world.shots.iter().filter(|it| it.cast.lineage.fight.is_some());
    let flying = flying.filter(|it| Effect::Projectile(it.rule.clone()).may_spawn()).map(|it| it.cast.lineage);
    for fight in living.chain(coming).chain(pending).chain(flying).filter_map(|lineage| lineage.fight) {
        if let Ok(index) = running.binary_search_by_key(&fight, |running| running.fight) {
            running[index].has_mobs = true;
        }
    }
    for won in running.extract_if(.., |fight| !fight.has_mobs) {
        world.nexus.blocks[won.fight.index()].senses = true;
        world.wake(rules, won.fight, Cause { signal: won.start, laps: 0 });
    }
    world.nexus.fights.running = running;
}

/// Mobs vanish rather than die, so they have no death effects.
fn reset(world: &mut World, rules: &Rules) {
    for row in 0..world.units.len() {
        if world.units.lineage[row].fight.is_some() && world.units.is_alive(row) {
            systems::withdraw(world, row);
        }
    }
    world.arrivals.retain(|arrival| arrival.lineage.fight.is_none());
    world.pending.retain(|pending| pending.cast.lineage.fight.is_none());
    world.shots.retain(|shot| shot.cast.lineage.fight.is_none());
    let rest = Ticks::rounded_up(SHORTEST_REST * f64::from(rules.tick_rate));
    let fights = &mut world.nexus.fights;
    fights.rest_until = world.tick + rules.logic.respawn.map_or(rest, |respawn| respawn.after.max(rest));
    fights.running.clear();
    for fight in std::mem::take(&mut fights.started) {
        world.put_out(rules, fight, Output::Main, false);
        world.put_out(rules, fight, Output::Started, false);
        world.wake(rules, fight, Cause::default());
    }
}

/// Called as a unit dies, while it still has its row.
#[inline]
pub(crate) fn note_death(world: &mut World, rules: &Rules, row: usize) {
    if rules.logic.is_absent {
        return;
    }
    sensors::note_death(world, rules, row);
    let lineage = world.units.lineage[row];
    if rules.units[world.units.kind[row]].is_hero() && !lineage.is_clone && lineage.fight.is_none() {
        world.nexus.fights.has_hero_died = true;
        respawn(world, rules, row);
    }
}

fn respawn(world: &mut World, rules: &Rules, row: usize) {
    let (Some(respawn), hero) = (rules.logic.respawn, world.units.state(row)) else { return };
    if let Some(resource) = respawn.costs {
        if !world.team(hero.team).can_pay(Some((resource, 1.0))) {
            return;
        }
        world.grant(rules, Teams::only(hero.team), resource, -1.0);
    }
    let mut placed = rules.placed.iter().map(|(_, placed)| placed).filter(|placed| placed.team == hero.team);
    let start = placed.find(|placed| rules.units[placed.kind].is_hero()).map_or(hero.at, |placed| placed.at);
    let arrival = Arrival {
        due: world.tick + respawn.after,
        lineage: world.units.lineage[row],
        upgrades: hero.upgrades,
        ..Arrival::new(rules, hero.kind, hero.team, world.nexus.checkpoint.unwrap_or(start))
    };
    world.spawn(rules, arrival);
    // It must not walk straight back to where it was last sent.
    let steering = &mut world.teams[hero.team.index()].steering;
    if matches!(steering, Steering::To(_)) {
        *steering = Steering::STILL;
    }
}

impl World {
    pub(super) fn are_fights_resting(&self) -> bool {
        self.tick < self.nexus.fights.rest_until
    }

    pub(crate) fn warp(&mut self, rules: &Rules, team: Team, at: Vec2) -> Result<(), Refusal> {
        let heroes: Vec<usize> = self.heroes(Teams::only(team)).collect();
        match () {
            () if heroes.is_empty() => return Err(format!("team `{}` has no hero", rules.teams.id(team)).into()),
            () if !rules.terrain.contains(at) => return Err(Refusal::OffMap),
            () if self.terrain().ground_at(at).solid => return Err(Refusal::Solid),
            () => {}
        }
        for row in heroes {
            (self.units.position[row], self.units.previous_position[row]) = (at, at);
        }
        (self.nexus.checkpoint, self.teams[team.index()].steering) = (Some(at), Steering::STILL);
        Ok(())
    }
}
