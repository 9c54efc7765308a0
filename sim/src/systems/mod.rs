//! One tick: each system is a plain function over the world, and `step` lists them in order.

mod combat;
mod ending;
mod life;
mod statuses;
mod steering;
mod waves;

pub(crate) use life::admit_arrivals;
pub(crate) use waves::WaveState;

use crate::{Rules, Ticks, World, bot, effects, physics};

pub(crate) fn step(world: &mut World, rules: &Rules) {
    waves::send(world, rules);
    admit_arrivals(world, rules);
    // Nothing moves or leaves from here until `move_and_collide`, so one index serves the whole tick.
    world.scratch.index.rebuild(&world.units, world.teams.len());
    bot::play(world, rules);
    regenerate(world, rules);
    run_pending(world, rules);
    statuses::apply(world, rules);
    life::expire(world, rules);
    // Everyone aims before anyone strikes, and the slain still strike, so list order decides no fight.
    combat::choose_targets(world, rules);
    combat::attack(world, rules);
    combat::fly_shots(world, rules);
    life::leave_by_exits(world, rules);
    life::die(world, rules);
    steering::steer(world, rules);
    physics::move_and_collide(world, rules);
    statuses::admit_new(world);
    life::remove_departed(world);
    world.tick = world.tick + Ticks(1);
    world.scratch.effects_run = 0;
    ending::judge(world, rules);
}

fn regenerate(world: &mut World, rules: &Rules) {
    for stock in world.teams.iter_mut().flat_map(|team| &mut team.stocks) {
        let resource = &rules.resources[stock.resource];
        stock.add(resource.per_tick, resource.cap);
    }
}

fn run_pending(world: &mut World, rules: &Rules) {
    let mut pending = std::mem::take(&mut world.pending);
    for waiting in pending.drain(..) {
        effects::run(world, rules, &waiting.effects, waiting.cast);
    }
    world.pending = pending;
}
