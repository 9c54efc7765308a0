//! Which unit each weapon aims at.

use std::{cell::Cell, convert::identity};

use glam::Vec2;
use sandtable_content::defs::{Priority, Side};

use crate::{
    Rules, Team, Ticks, World, limits,
    physics::Entry,
    rules::WeaponRule,
    world::{Engagement, Intent, Part, Units, WeaponState},
};

/// A weapon of one unit.
#[derive(Clone, Copy)]
pub(super) struct Turret<'a> {
    pub row: usize,
    pub weapon: &'a WeaponRule,
}

impl Turret<'_> {
    pub fn place(self, units: &Units, rules: &Rules) -> Vec2 {
        units.position[self.row] + self.weapon.reach.offset * rules.teams[units.team[self.row]].turn()
    }

    #[inline(always)]
    fn reaches(self, units: &Units, rules: &Rules, other: usize) -> bool {
        let offset = units.position[other] - units.position[self.row];
        if self.weapon.is_plain {
            let reach = units.radius[self.row] + self.weapon.range + units.radius[other];
            offset.length_squared() <= reach * reach
        } else {
            self.weapon.reach.touches(offset * rules.teams[units.team[self.row]].turn(), units.radius[other])
        }
    }

    #[inline(always)]
    fn is_too_near(self, units: &Units, other: usize) -> bool {
        self.weapon.min_range > 0.0 && units.gap(self.row, other) < self.weapon.min_range
    }

    #[inline(always)]
    fn has_line_to(self, world: &World, other: usize) -> bool {
        !self.weapon.handling.needs_clear_line || world.sees(self.row, other)
    }

    /// Adds the row of every unit that it could attack now.
    pub fn list_targets(self, world: &World, rules: &Rules, rows: &mut Vec<usize>) {
        let (units, weapon) = (&world.units, self.weapon);
        let (team, place) = (units.team[self.row], self.place(units, rules));
        world.visit_admitted(rules, team, &weapon.targets, place, weapon.reach.farthest, |other| {
            if self.can_strike(world, rules, other) {
                rows.push(other);
            }
        });
    }

    /// Of a unit that its filter admits.
    #[inline(always)]
    fn can_strike(self, world: &World, rules: &Rules, other: usize) -> bool {
        let units = &world.units;
        other != self.row
            && !self.is_too_near(units, other)
            && self.reaches(units, rules, other)
            && self.has_line_to(world, other)
    }
}

/// Many long-range weapons would each rank a whole crowd. So once they have ranked more units in a tick than there are,
/// the few who come first are listed for all of them.
#[derive(Debug, Default)]
pub(crate) struct Rankings {
    ranked: usize,
    lists: Vec<((Priority, Team, Side), Vec<usize>)>,
}

const LISTED: usize = 64;

/// The best target, if one of those who come first anywhere is in reach.
fn best_of_the_first(world: &mut World, rules: &Rules, turret: Turret) -> Option<usize> {
    let (weapon, team) = (turret.weapon, world.units.team[turret.row]);
    let (key, teams) = ((weapon.priority, team, weapon.targets.side), rules.teams[team].side(weapon.targets.side));
    let depends_on_place = match weapon.priority {
        Priority::Nearest => true,
        Priority::First | Priority::Last => rules.exits.is_empty(),
        Priority::Strongest | Priority::Weakest => false,
    };
    if world.scratch.rankings.ranked <= world.units.len().max(4 * LISTED)
        || depends_on_place
        || weapon.handling.spreads_fire
    {
        return None;
    }
    if world.scratch.rankings.lists.iter().all(|(known, _)| *known != key) {
        let mut ranks = Vec::new();
        for row in 0..world.units.len() {
            if teams.contains(world.units.team[row]) {
                ranks.push(world.standing(rules, weapon.priority, team, Vec2::ZERO, row));
            }
        }
        if ranks.len() > LISTED {
            ranks.select_nth_unstable(LISTED);
            ranks.truncate(LISTED);
        }
        ranks.sort_unstable();
        world.scratch.rankings.lists.push((key, ranks.into_iter().map(|(_, row)| row).collect()));
    }
    let (_, first) = world.scratch.rankings.lists.iter().find(|(known, _)| *known == key)?;
    let (place, units) = (turret.place(&world.units, rules), &world.units);
    // The index's own test comes first, as it does for a search.
    let is_found = |other| Entry::of(units, other).touches(place, weapon.reach.farthest);
    first.iter().copied().find(|&other| {
        is_found(other) && world.admits(rules, &weapon.targets, other) && turret.can_strike(world, rules, other)
    })
}

/// A weapon keeps its target while that is in range, and otherwise takes the best in range or the nearest in sight.
#[inline(never)]
pub(super) fn choose_targets(world: &mut World, rules: &Rules) {
    world.units.intent.fill(Intent::Travel);
    world.units.engagement.fill(Engagement::NoTarget);
    world.scratch.busy_weapons.clear();
    world.scratch.rankings.ranked = 0;
    world.scratch.rankings.lists.clear();
    let (mut weapons, mut first_weapons_target) = (std::mem::take(&mut world.parts.weapons), None);
    let considered = Cell::new(0);
    for index in 0..weapons.len() {
        let (part, units) = (&weapons[index], &world.units);
        let (row, slot) = (part.row(), part.slot);
        let weapon = &world.tier_of(rules, row).weapons[slot as usize];
        let is_sharing = weapon.handling.shares_target && slot > 0;
        let (at, teams) = (units.position[row], rules.teams[units.team[row]].side(weapon.targets.side));
        let stays_idle =
            part.state.target.is_none() && !is_sharing && !world.scratch.index.may_touch(at, weapon.outlook, teams);
        let is_at_rest = stays_idle && part.state.charge == Some(weapon.load) && !units.modifiers[row].is_stunned;
        if !is_at_rest {
            world.scratch.busy_weapons.push(index);
        }
        if stays_idle || !units.is_deployed(row, world.tick) {
            first_weapons_target = first_weapons_target.filter(|_| slot > 0);
            continue;
        }
        if considered.get() + world.scratch.rankings.ranked > limits::TARGETS_PER_TICK {
            let most = limits::TARGETS_PER_TICK;
            world.halt(|| {
                format!("weapons looked at more than {most} targets in one tick; shorten their range or sight")
            });
            break;
        }
        let turret = Turret { row, weapon };
        let old = units.living(part.state.target).filter(|&other| teams.contains(units.team[other]));
        let is_committed = weapon.handling.commits && part.state.winding.is_some();
        let is_legal = identity(
            #[inline(always)]
            |other| {
                considered.update(|count| count + 1);
                other != row
                    && world.admits(rules, &weapon.targets, other)
                    && (!turret.is_too_near(units, other) || (is_committed && old == Some(other)))
                    && turret.has_line_to(world, other)
            },
        );
        let is_kept = |&other: &usize| {
            weapon.handling.locks_on && part.state.in_range && turret.reaches(units, rules, other) && is_legal(other)
        };
        let kept = old.filter(|_| !is_sharing).filter(is_kept);
        let target = if is_sharing {
            first_weapons_target.filter(|&other| is_legal(other))
        } else {
            let looks_around = kept.is_none() && (weapon.is_plain || weapon.sight > weapon.range);
            let nearest = looks_around
                .then(|| world.scratch.index.nearest(at, units.radius[row] + weapon.sight, teams, old, is_legal));
            let own_weapons = || &weapons[index - slot as usize..=index];
            (if weapon.is_plain { kept } else { best_target(world, rules, turret, own_weapons(), kept) })
                .or(nearest.flatten())
        };
        let in_range = target.is_some_and(|other| target == kept || turret.reaches(&world.units, rules, other));
        first_weapons_target = if slot == 0 { target } else { first_weapons_target };

        let (state, units) = (&mut weapons[index].state, &mut world.units);
        let is_same = target.is_some() && target == old;
        state.focus = if is_same && (in_range || !state.in_range) { state.focus + Ticks(1) } else { Ticks(0) };
        if !is_same || !in_range {
            state.break_off(weapon);
        }
        (state.target, state.in_range) = (target.map(|other| units.handle(other)), in_range);
        let Some(other) = target else { continue };
        units.engagement[row] = Engagement::HasTarget;
        if weapon.handling.stops_to_attack && in_range {
            units.intent[row] = Intent::Hold;
        } else if !in_range && !is_sharing && units.intent[row] == Intent::Travel {
            units.intent[row] = Intent::Chase(units.position[other]);
        }
    }
    world.parts.weapons = weapons;
}

/// `own` are the unit's weapons up to this one. One with a priority picks afresh as each attack begins.
#[inline(never)]
fn best_target(
    world: &mut World,
    rules: &Rules,
    turret: Turret,
    own: &[Part<WeaponState>],
    kept: Option<usize>,
) -> Option<usize> {
    let (weapon, (part, earlier_weapons)) = (turret.weapon, own.split_last()?);
    let (charge, rate) = (part.state.charge.unwrap_or_default(), world.units.modifiers[turret.row].attack_rate);
    let finishes_loading = charge < weapon.load && charge + rate >= weapon.load && !weapon.handling.loses_load;
    let is_about_to_attack = part.state.winding.is_none() || finishes_loading;
    let picks_afresh = weapon.priority != Priority::Nearest || weapon.handling.spreads_fire;
    if kept.is_some() && !(picks_afresh && is_about_to_attack) {
        return kept;
    }
    if let Some(best) = best_of_the_first(world, rules, turret) {
        return Some(best);
    }

    let (team, from) = (world.units.team[turret.row], turret.place(&world.units, rules));
    let mut rows = std::mem::take(&mut world.scratch.area_rows);
    turret.list_targets(world, rules, &mut rows);
    world.scratch.rankings.ranked += rows.len();
    let best = rows.drain(..).min_by_key(|&other| {
        let mut taken = earlier_weapons.iter().filter_map(|part| part.state.target);
        let is_taken = weapon.handling.spreads_fire && taken.any(|target| target.id == world.units.id[other]);
        (is_taken, world.standing(rules, weapon.priority, team, from, other))
    });
    world.scratch.area_rows = rows;
    best
}

impl World {
    /// Where a unit comes by a priority, for `team` acting at `from`. The least is first, and of two alike the older.
    pub(crate) fn standing(
        &mut self,
        rules: &Rules,
        priority: Priority,
        team: Team,
        from: Vec2,
        row: usize,
    ) -> (u32, usize) {
        let strength = self.units.health[row] + self.units.shield[row];
        // Positive floats order as their bits do.
        let key = match priority {
            Priority::Nearest => self.units.position[row].distance_squared(from).to_bits(),
            Priority::First => self.way_left(rules, rules.teams[team].home.unwrap_or(from), row).to_bits(),
            Priority::Last => !self.way_left(rules, rules.teams[team].home.unwrap_or(from), row).to_bits(),
            Priority::Strongest => !strength.to_bits(),
            Priority::Weakest => strength.to_bits(),
        };
        (key, row)
    }

    /// What is left of a unit's route to an exit, or of its way to `home` in a level that has none.
    fn way_left(&mut self, rules: &Rules, home: Vec2, row: usize) -> f32 {
        let (at, terrain) = (self.units.position[row], &*self.maze.terrain);
        let mut on_foot = || {
            let field = self.scratch.routes.toward_exits(rules, terrain);
            let next = field.route(terrain, at)?.nth(1)?;
            Some(field.cost_from(terrain, next)? + at.distance(next) * terrain.ground_at(next).cost)
        };
        let route = if rules.units[self.units.kind[row]].flying { None } else { on_foot() };
        route.unwrap_or_else(|| at.distance(rules.nearest_exit(at).unwrap_or(home)))
    }
}
