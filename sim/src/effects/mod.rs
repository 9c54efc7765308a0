//! The one interpreter of effects, for weapons, cards, shots, abilities and deaths alike.

mod area;
mod chain;
mod motion;
mod spawn;

use glam::Vec2;
use rand::RngExt;
use sandtable_content::defs::Presence;
use serde::Serialize;

pub(crate) use spawn::arrival;

use crate::{
    Author, Event, GrowthKind, Rules, Team, Ticks, World, limits,
    rules::{Effect, Scale, Tags, Test, Trigger},
    systems,
    world::{Handle, Lineage, Pending, StatusState, Units},
};

/// Who acts, where, and on whom.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Cast {
    pub team: Team,
    /// Nothing for what the level itself does.
    pub author: Option<Author>,
    pub lineage: Lineage,
    pub scale: Scale,
    /// The acting unit.
    pub source: Option<Handle>,
    /// Where the blow comes from.
    pub from: Vec2,
    pub at: Vec2,
    /// The unit that was hit.
    pub target: Option<Handle>,
    /// How long the weapon has had its target, and the number of this blow.
    pub focus: Ticks,
    pub blow: u32,
}

impl Cast {
    pub fn new(rules: &Rules, team: Team, lineage: Lineage, growth: Option<GrowthKind>, at: Vec2) -> Self {
        Self {
            team,
            author: None,
            lineage,
            scale: rules.scale(growth, lineage.level),
            source: None,
            from: at,
            at,
            target: None,
            focus: Ticks(0),
            blow: 0,
        }
    }

    /// By a unit, where it stands, on nobody.
    pub fn by(world: &World, rules: &Rules, row: usize) -> Self {
        let units = &world.units;
        let growth = rules.units[units.kind[row]].damage_growth;
        let plain = Self::new(rules, units.team[row], units.lineage[row], growth, units.position[row]);
        Self {
            author: Some(Author::Unit(units.kind[row])),
            source: Some(units.handle(row)),
            scale: plain.scale.times(world.tier_of(rules, row).damage),
            ..plain
        }
    }

    pub fn on(self, world: &World, row: usize) -> Self {
        Self { at: world.units.position[row], target: Some(world.units.handle(row)), ..self }
    }

    /// Takes health from a unit, and gives the event that says so.
    pub fn wound(&self, units: &mut Units, row: usize, amount: f32) -> Option<Event> {
        let taken = amount.min(units.health[row]);
        units.health[row] -= amount;
        self.report(units, row, taken)
    }

    fn report(&self, units: &Units, row: usize, amount: f32) -> Option<Event> {
        let (by, victim) = ((self.team, self.author?), (units.team[row], units.kind[row]));
        let is_its_own_doing = self.source.is_some_and(|source| source.id == units.id[row]);
        (amount > 0.0 && !is_its_own_doing).then(|| Event::Hurt {
            by,
            victim,
            at: units.position[row],
            amount,
            kills: !units.is_alive(row),
        })
    }

    /// The way that the blow is going. One that comes from the very spot goes the team's way.
    pub fn heading(&self, rules: &Rules) -> Vec2 {
        (self.at - self.from).normalize_or(rules.teams[self.team].forward)
    }
}

pub(crate) fn run(world: &mut World, rules: &Rules, effects: &[Effect], cast: &Cast) {
    for effect in effects {
        if !world.spend_effort(1) {
            return;
        }
        match effect {
            Effect::Spawn(rule) => spawn::spawn(world, rules, rule, cast),
            Effect::Area(area) => area::run_in_area(world, rules, area, cast),
            Effect::Chain(chain) => chain::run_along_chain(world, rules, chain, cast),
            Effect::Projectile(rule) => systems::fire(world, rules, rule, cast),
            &Effect::Grant { resource, amount, to } => {
                world.grant(rules, rules.teams[cast.team].side(to), resource, amount)
            }
            &Effect::Flag(flag, value) => world.set_flag(rules, flag, value),
            Effect::StartWave => systems::start_wave(world, rules),
            &Effect::Reinforce(troops) => world.reinforce(rules, cast.team, cast.at, troops),
            Effect::Sound(sound) => world.events.push(Event::Sound(sound.clone())),
            Effect::Later(_) if world.pending.len() >= limits::SHOTS => {
                world.halt(|| {
                    format!(
                        "team `{}` has more than {} zones and delayed effects waiting",
                        rules.teams.id(cast.team),
                        limits::SHOTS
                    )
                });
            }
            Effect::Later(rule) => {
                let due = world.tick + Ticks::rounded_up(rule.first).max(Ticks(1));
                world.pending.push(Pending {
                    rule: rule.clone(),
                    card: None,
                    cast: *cast,
                    since: world.tick,
                    runs: 0,
                    due,
                });
            }
            Effect::If { test, then, otherwise } => {
                let chosen = if holds(world, rules, test, cast) { then } else { otherwise };
                run(world, rules, chosen, cast)
            }
            Effect::OnSelf(effects) => {
                if let Some(row) = cast.source.and_then(|mut source| world.units.locate(&mut source)) {
                    run(world, rules, effects, &Cast { from: cast.at, ..cast.on(world, row) });
                }
            }
            _ => {
                if let Some(row) = world.units.living(cast.target) {
                    run_on_unit(world, rules, effect, cast, row);
                }
            }
        }
    }
}

fn run_on_unit(world: &mut World, rules: &Rules, effect: &Effect, cast: &Cast, row: usize) {
    let units = &mut world.units;
    match *effect {
        Effect::Damage { .. } if units.modifiers[row].presence == Presence::Untouchable => {}
        Effect::Damage { amount, ref factors } => {
            let amount = damage_against(rules.units[units.kind[row]].tags, amount, factors, cast.scale);
            if units.shield[row] > 0.0 {
                let taken = amount.min(units.shield[row]);
                units.shield[row] -= taken;
                world.events.extend(cast.report(units, row, taken));
            } else {
                world.events.extend(cast.wound(units, row, amount));
            }
        }
        Effect::Heal(amount) => {
            units.health[row] = (units.health[row] + cast.scale.apply(amount)).min(units.full_health[row])
        }
        Effect::Kill => world.events.extend(cast.wound(units, row, units.health[row])),
        Effect::Clone => spawn::clone(world, rules, row),
        Effect::Status { kind, duration } => {
            let status = StatusState { unit: units.handle(row), kind, until: world.tick + duration, giver: *cast };
            world.give_status(rules, status);
        }
        Effect::Cure(kind) => systems::cure(world, row, kind),
        _ => motion::begin(world, rules, effect, cast, row),
    }
}

fn damage_against(tags: Tags, amount: f32, factors: &[(Tags, f32)], scale: Scale) -> f32 {
    let applying = factors.iter().filter(|(wanted, _)| wanted.overlap(tags));
    applying.fold(scale.apply(amount), |amount, (_, factor)| scale.round(amount * factor))
}

fn holds(world: &mut World, rules: &Rules, test: &Test, cast: &Cast) -> bool {
    let units = &world.units;
    match *test {
        Test::Target(ref filter) => units.living(cast.target).is_some_and(|row| {
            rules.teams[cast.team].side(filter.side).contains(units.team[row]) && world.admits(rules, filter, row)
        }),
        Test::SelfHas(kind) => {
            cast.source.and_then(|mut source| units.locate(&mut source)).is_some_and(|row| world.has_status(row, kind))
        }
        Test::Chance(odds) => world.luck.random::<f32>() < odds,
        Test::HeldTarget(time) => cast.focus >= time,
        Test::NthBlow { every, number } => cast.blow % every == number,
        Test::FewAround { radius, ref targets, at_most } => {
            let mut count = 0;
            world.visit_admitted(rules, cast.team, targets, cast.at, radius, |_| count += 1);
            count <= at_most
        }
    }
}

/// Runs a blow or a shot on the unit that it was aimed at, which may then strike back.
pub(crate) fn strike(world: &mut World, rules: &Rules, effects: &[Effect], cast: &Cast) {
    let victim = world.units.living(cast.target);
    run(world, rules, effects, cast);
    let Some(victim) = victim else { return };
    for ability in &rules.units[world.units.kind[victim]].abilities {
        let units = &world.units;
        if let Trigger::Struck { within } = ability.when
            && let Some(attacker) = units
                .living(cast.source)
                .filter(|&attacker| units.gap(attacker, victim) + units.radius[victim] <= within)
        {
            run(world, rules, &ability.effects, &Cast::by(world, rules, victim).on(world, attacker));
        }
    }
}

impl World {
    /// Says whether the tick may go on.
    fn spend_effort(&mut self, effects: u32) -> bool {
        self.scratch.effects_run = self.scratch.effects_run.saturating_add(effects);
        if self.scratch.effects_run > limits::EFFECTS_PER_TICK {
            self.halt(|| {
                format!("one tick ran more than {} effects; look for areas within areas", limits::EFFECTS_PER_TICK)
            });
        }
        self.outcome.is_none()
    }
}
