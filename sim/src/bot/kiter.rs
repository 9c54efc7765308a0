//! Steers a hero: away from what would catch it, toward what it can take, and clear of walls.

use glam::Vec2;
use sandtable_content::defs::{Presence, Side};

use super::Mind;
use crate::{Steering, World, rules::direction};

const HEADINGS: u32 = 16;
/// How many seconds ahead it judges a heading, at a few moments on the way.
const MOMENTS: [f32; 3] = [0.25, 0.6, 1.2];
/// Enemies farther than this are no danger yet.
const ALERT: f32 = 7.0;
/// It looks at only the nearest of a crowd.
const MOST_THREATS: usize = 64;
/// It would rather not come nearer than this to the edge of the map, where it can be cornered.
const ELBOW_ROOM: f32 = 7.0;

impl Mind<'_> {
    pub(super) fn kite(&mut self, world: &World, hero: usize) -> Steering {
        let (rules, units, index) = (self.rules, &world.units, &world.scratch.index);
        let (at, side) = (units.position[hero], |side| rules.teams[self.team].side(side));
        let everywhere = rules.terrain.size().length();
        let prize = index
            .nearest(at, everywhere, side(Side::Everyone), None, |row| rules.units[units.kind[row]].pickup.is_some());
        let prey = || {
            index.nearest(at, everywhere, side(Side::Enemies), None, |row| {
                units.modifiers[row].presence == Presence::InSight
            })
        };
        let goal = prize.or_else(prey);
        let goal = goal.filter(|&row| !self.is_close_enough(world, hero, row)).map(|row| units.position[row]);
        self.dodge(world, hero, goal, |_| true).unwrap_or(goal.map_or(Steering::STILL, Steering::To))
    }

    /// To take a pickup, or to strike anything else.
    pub(super) fn is_close_enough(&self, world: &World, hero: usize, row: usize) -> bool {
        let (rules, units) = (self.rules, &world.units);
        let range = || world.tier_of(rules, hero).weapons.iter().map(|weapon| weapon.range).fold(0.0, f32::max);
        let reach = rules.units[units.kind[row]].pickup.as_ref().map_or_else(range, |pickup| pickup.reach);
        units.gap(hero, row) < reach * 0.8
    }

    /// The safest way toward a goal, unless no enemy that `is_near` is a danger.
    pub(super) fn dodge(
        &self,
        world: &World,
        hero: usize,
        goal: Option<Vec2>,
        is_near: impl Fn(usize) -> bool,
    ) -> Option<Steering> {
        let (rules, units, index) = (self.rules, &world.units, &world.scratch.index);
        let (at, side) = (units.position[hero], |side| rules.teams[self.team].side(side));
        let is_armed = |row: usize| units.is_alive(row) && !rules.units[units.kind[row]].weapons().is_empty();
        let mut threats = Vec::new();
        index.visit_touching(at, ALERT, side(Side::Enemies), |entry| {
            threats.extend(Some(entry.row as usize).filter(|&row| is_armed(row) && is_near(row)))
        });
        world.sort_by_distance(&mut threats, at);
        threats.truncate(MOST_THREATS);
        if threats.is_empty() {
            return None;
        }

        let speed = |row: usize| {
            rules.units[units.kind[row]].movement.map_or(0.0, |movement| movement.speed) * units.modifiers[row].speed
        };
        let mut obstacles = Vec::new();
        index.visit_touching(at, ALERT, side(Side::Everyone), |entry| {
            let row = entry.row as usize;
            obstacles.extend((rules.units[units.kind[row]].is_pinned() && units.collides(row)).then_some(row));
        });
        // Indoors it is walls that corner a hero, so one that has no need to go anywhere keeps to the open.
        let holds_a_room = rules.logic.has_places_to_explore() && goal.is_none();
        let danger = |heading: Vec2| {
            let run_up_to = |&row: &usize| {
                let (offset, clearance) = (units.position[row] - at, units.radius[row] + units.radius[hero]);
                let is_in_the_way = offset.dot(heading) > 0.0 && offset.perp_dot(heading).abs() < clearance * 0.9;
                is_in_the_way.then(|| (offset.dot(heading) - clearance).max(0.0))
            };
            let free_run = obstacles.iter().filter_map(run_up_to).fold(f32::MAX, f32::min);
            let at_moment = |seconds: f32| {
                let place =
                    world.terrain().slide(at, heading * (speed(hero) * seconds).min(free_run), units.radius[hero]);
                let from_one = |&row: &usize| {
                    let gap = units.position[row].distance(place)
                        - units.radius[row]
                        - units.radius[hero]
                        - speed(row) * seconds;
                    1.0 / (0.5 + gap.max(0.0) * gap.max(0.0) * gap.max(0.0))
                };
                let crowding = (ELBOW_ROOM - place.min(rules.terrain.size() - place)).max(Vec2::ZERO) / ELBOW_ROOM;
                let wandering = goal.map_or(place.distance(at), |goal| goal.distance(place));
                threats.iter().map(from_one).sum::<f32>() / (1.0 + seconds)
                    + crowding.length_squared() * 2.0
                    + if holds_a_room { walled_in(world, place) * 0.8 + wandering * 0.03 } else { wandering * 0.3 }
            };
            MOMENTS.into_iter().map(at_moment).sum::<f32>()
        };
        let headings = (0..HEADINGS).map(|step| direction(step as f32 / HEADINGS as f32)).chain([Vec2::ZERO]);
        let safest = headings.map(|heading| (danger(heading), heading)).min_by(|a, b| a.0.total_cmp(&b.0));
        safest.map(|(_, heading)| Steering::Direction(heading))
    }
}

/// From 0 in the open to 1 in a closet.
fn walled_in(world: &World, place: Vec2) -> f32 {
    const WAYS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    const LOOKS: [f32; 4] = [0.75, 1.5, 2.25, 3.0];
    let is_blocked = |way: Vec2, far: f32| !world.terrain().is_open_between(place, place + way * far);
    let blocked: usize = WAYS.iter().map(|&way| LOOKS.iter().filter(|&&far| is_blocked(way, far)).count()).sum();
    blocked as f32 / (WAYS.len() * LOOKS.len()) as f32
}
