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
        let is_armed = |row: usize| units.is_alive(row) && !rules.units[units.kind[row]].weapons().is_empty();
        let mut threats = Vec::new();
        index.visit_touching(at, ALERT, side(Side::Enemies), |entry| {
            threats.extend(Some(entry.row as usize).filter(|&row| is_armed(row)))
        });
        world.sort_by_distance(&mut threats, at);
        threats.truncate(MOST_THREATS);

        let everywhere = rules.terrain.size().length();
        let prize = index
            .nearest(at, everywhere, side(Side::Everyone), None, |row| rules.units[units.kind[row]].pickup.is_some());
        let prey = || {
            index.nearest(at, everywhere, side(Side::Enemies), None, |row| {
                units.modifiers[row].presence == Presence::InSight
            })
        };
        let goal = prize.or_else(prey);
        let is_close_enough = |&row: &usize| {
            let range = || world.tier_of(rules, hero).weapons.iter().map(|weapon| weapon.range).fold(0.0, f32::max);
            let reach = rules.units[units.kind[row]].pickup.as_ref().map_or_else(range, |pickup| pickup.reach);
            units.gap(hero, row) < reach * 0.8
        };
        let goal = goal.filter(|row| !is_close_enough(row)).map(|row| units.position[row]);
        if threats.is_empty() {
            return goal.map_or(Steering::STILL, Steering::To);
        }

        let speed = |row: usize| {
            rules.units[units.kind[row]].movement.map_or(0.0, |movement| movement.speed) * units.modifiers[row].speed
        };
        let mut obstacles = Vec::new();
        index.visit_touching(at, ALERT, side(Side::Everyone), |entry| {
            let row = entry.row as usize;
            obstacles.extend((rules.units[units.kind[row]].is_pinned() && units.collides(row)).then_some(row));
        });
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
                    + wandering * 0.3
            };
            MOMENTS.into_iter().map(at_moment).sum::<f32>()
        };
        let headings = (0..HEADINGS).map(|step| direction(step as f32 / HEADINGS as f32)).chain([Vec2::ZERO]);
        let safest = headings.map(|heading| (danger(heading), heading)).min_by(|a, b| a.0.total_cmp(&b.0));
        safest.map_or(Steering::STILL, |(_, heading)| Steering::Direction(heading))
    }
}
