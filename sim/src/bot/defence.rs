//! How well a set of towers would hold the coming waves.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, Vec2};
use sandtable_content::defs::Goal;

use super::reading::{damage, harm, slowing};
use crate::{Emplacement, Gun, Rules, UnitKind, World, navigation::Terrain};

/// Waves that are looked at. Each counts for less than the one before.
const WAVES_AHEAD: u32 = 6;

/// What guns do to those who pass a point.
#[derive(Clone, Copy, Default)]
struct Fire {
    damage_rate: f32,
    /// How much longer they take, as a share of their usual time.
    delay: f32,
}

impl Fire {
    fn and(self, other: Self) -> Self {
        Self { damage_rate: self.damage_rate + other.damage_rate, delay: self.delay.max(other.delay) }
    }
}

/// A gun, with its fire on the ground and in the air.
pub(super) struct RatedGun<'a>(Gun<'a>, [Fire; 2]);

/// The way that walkers, or fliers, take from one spawnpoint.
pub(super) struct Lane {
    /// Its part of all the health that is coming.
    share: f32,
    is_air: bool,
    /// Each point, how long passing it takes, and the fire of the towers that stand.
    steps: Vec<(Vec2, f32, Fire)>,
}

impl Lane {
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.steps.iter().map(|(at, ..)| *at)
    }

    pub fn is_air(&self) -> bool {
        self.is_air
    }
}

pub(super) struct Defence<'a> {
    rules: &'a Rules,
    /// For each kind of unit, its part of the coming health, and the health of one.
    kinds: BTreeMap<UnitKind, (f32, f32)>,
    /// The part that each spawnpoint sends by ground and by air.
    sources: BTreeMap<(usize, bool), f32>,
    guns: Vec<RatedGun<'a>>,
    /// Only ever looked up, so its order reaches no result.
    known_fire: HashMap<(IVec2, bool), Fire>,
}

impl<'a> Defence<'a> {
    pub fn new(world: &World, rules: &'a Rules, towers: &[Emplacement]) -> Self {
        let (kinds, sources, guns, known_fire) = Default::default();
        let mut defence = Self { rules, kinds, sources, guns, known_fire };
        if let Some(plan) = &rules.plan {
            let numbers =
                (world.wave().max(1)..).take_while(|&number| plan.last_wave.is_none_or(|last| number <= last));
            for (ahead, number) in (1..=WAVES_AHEAD).zip(numbers) {
                for group in plan.resolve(rules, number).groups {
                    let (wave, count) = (&rules.waves[group.wave], group.amount as f64 / f64::from(ahead));
                    wave.odds().for_each(|(kind, odds)| {
                        defence.expect(kind, group.level as u8, count * odds, &wave.spawnpoints)
                    });
                }
            }
        }
        // With no wave in sight, anything that heads for an exit may come from anywhere.
        if defence.kinds.is_empty() {
            let everywhere: Vec<_> = (0..rules.spawnpoints.len()).collect();
            let runners = rules
                .units
                .iter()
                .filter(|(_, unit)| unit.movement.is_some_and(|movement| movement.goal == Goal::Exit));
            runners.for_each(|(kind, _)| defence.expect(kind, 1, 1.0, &everywhere));
        }
        defence.guns = towers.iter().flat_map(|&tower| defence.rate(tower)).collect();
        defence
    }

    fn expect(&mut self, kind: UnitKind, level: u8, count: f64, spawnpoints: &[usize]) {
        let unit = &self.rules.units[kind];
        let health = self.rules.scale(unit.health_growth, level).apply(unit.health + unit.shield).max(1.0);
        let share = health * count as f32;
        self.kinds.entry(kind).or_insert((0.0, health)).0 += share;
        for &spawnpoint in spawnpoints {
            *self.sources.entry((spawnpoint, unit.flying)).or_default() += share / spawnpoints.len() as f32;
        }
    }

    pub fn rate(&self, tower: Emplacement) -> Vec<RatedGun<'a>> {
        let rules = self.rules;
        let fire = |gun: &Gun, is_air: bool| {
            let weapon = gun.weapon;
            let kinds = self.kinds.iter().map(|(&kind, &(share, health))| (&rules.units[kind], share, health));
            let kinds = kinds.filter(|(unit, ..)| unit.flying == is_air);
            let all = kinds.clone().map(|(_, share, _)| share).sum::<f32>().max(1.0);
            let at_once = match weapon.handling.targets_at_once.0 {
                0 => 3.0,
                count => (count as f32).sqrt(),
            };
            let on_one_kind = |sum: Fire, (unit, share, health): (_, f32, f32)| {
                // Damage beyond a unit's health is wasted.
                let power = gun.power.min(health / damage(&weapon.effects));
                let damage_rate = harm(&weapon.effects, unit, rules) * at_once * power * gun.attacks_per_second;
                Fire {
                    damage_rate: sum.damage_rate + damage_rate * share / all,
                    delay: sum.delay + slowing(&weapon.effects, rules) * share / all,
                }
            };
            kinds.filter(|(unit, ..)| weapon.targets.admits_kind(unit)).fold(Fire::default(), on_one_kind)
        };
        tower.guns(rules).map(|gun| RatedGun(gun, [false, true].map(|is_air| fire(&gun, is_air)))).collect()
    }

    /// The ways that the waves would take, given some more walls. If one has none, they are those through the shut doors.
    pub fn lanes(&mut self, world: &World, walls: &[Vec2]) -> Vec<Lane> {
        let lanes = self.lanes_over(world.terrain(), walls);
        match &world.maze.through_doors {
            Some(terrain) if lanes.len() < self.sources.len() => self.lanes_over(terrain, walls),
            _ => lanes,
        }
    }

    fn lanes_over(&mut self, terrain: &Terrain, walls: &[Vec2]) -> Vec<Lane> {
        let walled = (!walls.is_empty()).then(|| terrain.with_walls(walls));
        let terrain = walled.as_ref().unwrap_or(terrain);
        let (rules, mut field) = (self.rules, self.rules.field_to_exits(terrain));
        let lane = |(&(spawnpoint, is_air), &share): (&(usize, bool), &f32)| {
            let start = rules.spawnpoints[spawnpoint].at;
            let points: Vec<Vec2> = if is_air {
                let exit = rules.nearest_exit(start)?;
                (0..=start.distance(exit) as u32)
                    .map(|flown| start.move_towards(exit, flown as f32).floor() + 0.5)
                    .collect()
            } else {
                field.route(terrain, start)?.collect()
            };
            let step = |pair: &[Vec2]| {
                let time = if is_air { 1.0 } else { pair[0].distance(pair[1]) / terrain.ground_at(pair[0]).speed };
                let fire = self.known_fire.entry((pair[0].as_ivec2(), is_air));
                (pair[0], time, *fire.or_insert_with(|| fire_at(&self.guns, pair[0], is_air)))
            };
            Some(Lane { share, is_air, steps: points.windows(2).map(step).collect() })
        };
        self.sources.iter().filter_map(lane).collect()
    }
}

fn fire_at(guns: &[RatedGun], at: Vec2, is_air: bool) -> Fire {
    let covering = guns.iter().filter(|RatedGun(gun, _)| gun.covers(at));
    covering.fold(Fire::default(), |sum, RatedGun(_, fire)| sum.and(fire[usize::from(is_air)]))
}

/// What the towers would be worth with some guns added and others taken away. The root makes the weakest lane count most.
pub(super) fn worth(lanes: &[Lane], added: &[RatedGun], removed: &[RatedGun]) -> f32 {
    let damage = |lane: &Lane| {
        let taken = |&(at, time, standing): &(Vec2, f32, Fire)| {
            let fire = standing.and(fire_at(added, at, lane.is_air));
            (fire.damage_rate - fire_at(removed, at, lane.is_air).damage_rate) * time * (1.0 + fire.delay)
        };
        lane.steps.iter().map(taken).sum::<f32>().max(0.0)
    };
    lanes.iter().map(|lane| lane.share * damage(lane).sqrt()).sum()
}
