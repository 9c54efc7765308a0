//! One tick: each system is a plain function over the world, and `step` lists them in order.

mod abilities;
mod ageing;
mod alertness;
mod carried;
mod combat;
mod ending;
mod life;
mod patrols;
mod pickups;
mod shots;
mod spawners;
mod statuses;
mod steering;
mod targeting;
mod waves;

pub(crate) use life::{enter, withdraw};
pub(crate) use patrols::Patroller;
pub(crate) use shots::fire;
pub(crate) use statuses::{CURED, cure};
pub(crate) use targeting::Rankings;
pub(crate) use waves::{WaveState, start_wave};

use crate::{Rules, Stage, Ticks, World, bot, effects, graph, physics, timing::Stopwatch};

/// The heaviest systems are marked `inline(never)`: as one huge function, the tick runs short of registers.
pub(crate) fn step(world: &mut World, rules: &Rules, stopwatch: &mut Stopwatch) {
    waves::send(world, rules);
    life::admit_arrivals(world, rules);
    stopwatch.lap(Stage::Lives);
    // Nobody leaves, and nobody moves far, from here until `move_and_collide`, so one index serves the whole tick.
    world.scratch.index.rebuild(&world.units, world.teams.len(), world.parts.weapons.len());
    stopwatch.lap(Stage::Index);
    statuses::apply(world, rules);
    carried::mark(world);
    bot::play(world, rules);
    regenerate(world, rules);
    run_pending(world, rules);
    spawners::run(world, rules);
    abilities::run(world, rules);
    stopwatch.lap(Stage::Effects);
    // Everyone aims before anyone strikes, and the slain still strike, so list order decides no fight.
    targeting::choose_targets(world, rules);
    combat::attack(world, rules);
    shots::fly(world, rules);
    abilities::take_stances(world, rules);
    carried::arrive(world, rules);
    stopwatch.lap(Stage::Combat);
    ageing::age(world, rules);
    pickups::collect(world, rules);
    if world.graph.is_some() {
        stopwatch.lap(Stage::Lives);
        graph::step(world, rules);
        stopwatch.lap(Stage::Combat);
    }
    life::leave_by_exits(world, rules);
    life::die(world, rules);
    stopwatch.lap(Stage::Lives);
    crate::logic::run(world, rules);
    stopwatch.lap(Stage::Effects);
    alertness::hunt(world, rules);
    patrols::lead(world, rules);
    steering::steer(world, rules);
    carried::drive(world, rules);
    stopwatch.lap(Stage::Steering);
    physics::move_and_collide(world, rules, stopwatch);
    carried::seat_riders(world, rules);
    statuses::admit_new(world);
    life::remove_departed(world);
    world.update_maze(rules);
    world.scratch.routes.tidy(world.tick);
    world.tick = world.tick + Ticks(1);
    world.scratch.effects_run = 0;
    if world.scratch.index.is_piled() {
        world.halt(|| {
            "thousands of units stand on one spot, with thousands looking for targets; spread them out".to_owned()
        });
    }
    ending::judge(world, rules);
    stopwatch.lap(Stage::Lives);
}

fn regenerate(world: &mut World, rules: &Rules) {
    for stock in world.teams.iter_mut().flat_map(|team| &mut team.stocks) {
        let resource = &rules.resources[stock.resource];
        let gain = resource.per_tick(world.tick);
        if gain != 0.0 || stock.held > resource.cap {
            stock.add(gain, resource.cap);
        }
    }
}

/// Runs the cards, zones and delayed effects that are due, in the order in which they were set going.
fn run_pending(world: &mut World, rules: &Rules) {
    for index in 0..world.pending.len() {
        while let pending = &mut world.pending[index]
            && pending.due <= world.tick
            && pending.runs < pending.rule.times
        {
            pending.runs += 1;
            pending.due =
                pending.since + Ticks::rounded_up(pending.rule.first + pending.rule.interval * f64::from(pending.runs));
            let (rule, cast) = (pending.rule.clone(), pending.cast);
            effects::run(world, rules, &rule.effects, &cast);
        }
    }
    world.pending.retain(|pending| pending.runs < pending.rule.times);
}
