//! The one contact solver: sequential impulses over a few substeps, begun from last tick's.
//!
//! Pushing each overlapping pair apart once is simpler, but lets a packed crowd sink into itself.

use fearless_simd::{Simd, dispatch};

use super::{
    CollisionStats, Contacts, Slot, Vectors,
    batches::{Batches, Colours},
    bodies::{Bodies, Body},
    contacts::{ContactList, Impulses},
    lanes::{pack, unpack},
    manners::make_way,
    motion::advance,
    strips::{Columns, Strip, Tick},
};
use crate::{
    Rules, Stage, World,
    rules::CollisionRule,
    threads::{self, parts},
    timing::Stopwatch,
    world::Units,
};

/// Working space.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    pub vectors: Vectors,
    bodies: Bodies,
    columns: Columns,
    strips: Vec<Strip>,
    /// The contacts that join two strips.
    seam: Batches,
    /// The contacts before the last search.
    earlier: Contacts,
    /// Whether the strips and the seam hold the world's contacts. In a copy of the world they do not yet.
    has_batches: bool,
}

#[inline(never)]
pub(crate) fn move_and_collide(world: &mut World, rules: &Rules, stopwatch: &mut Stopwatch) {
    let World { units, contacts, scratch, maze, .. } = world;
    let solver = &mut scratch.solver;
    let has_collided = match &rules.collisions {
        Some(rule) => {
            dispatch!(solver.vectors.0, simd => solver.collide(simd, units, contacts, rules, rule, stopwatch))
        }
        None => {
            (*contacts, solver.has_batches) = (Contacts::default(), false);
            false
        }
    };
    let (velocities, moved) = (&solver.columns.settled[..], &solver.columns.moved[..]);
    advance(units, rules, &maze.terrain, |Slot(slot), velocity| match has_collided {
        true => (unpack(velocities[slot as usize]), unpack(moved[slot as usize])),
        false => (velocity, velocity * rules.dt),
    });
    stopwatch.lap(Stage::Solver);
}

impl Solver {
    /// Says whether there was anything to solve.
    #[inline(always)]
    fn collide<S: Simd>(
        &mut self,
        simd: S,
        units: &mut Units,
        contacts: &mut Contacts,
        rules: &Rules,
        rule: &CollisionRule,
        stopwatch: &mut Stopwatch,
    ) -> bool {
        let Self { bodies, columns, strips, seam, earlier, has_batches, .. } = self;
        let len = threads::part_len(units.len());
        let searches = bodies.fill(simd, units, rules, rule, contacts);
        if searches {
            contacts.renew(earlier, units.len(), len);
        }
        let known_pairs = contacts.lists.iter().map(|list| list.finders.len() as u64).sum();
        contacts.stats = CollisionStats { pairs_checked: known_pairs, ..CollisionStats::default() };
        let tick = Tick { simd, rule, substep: rules.dt / rule.substeps as f32, bodies };
        if !std::mem::replace(has_batches, true) || searches {
            columns.resize(units.len());
            strips.resize_with(contacts.lists.len(), Strip::default);
            let jobs = strips.iter_mut().zip(parts(&mut columns.colours, len)).zip(&mut contacts.lists).enumerate();
            let batch = |(number, ((strip, colours), list)): (usize, ((&mut Strip, &mut [_]), &mut ContactList))| {
                let slots = number * len..number * len + colours.len();
                let pairs_checked = if searches { strip.search(&tick, slots, list, earlier) } else { 0 };
                strip.sort_out(list, number * len, colours, &bodies.list, units);
                pairs_checked
            };
            let pairs_checked = threads::map_reduce(jobs, batch, |a, b| a + b);
            contacts.stats.pairs_checked = if searches { pairs_checked } else { known_pairs };
            gather_seam(seam, strips, &bodies.list, &mut columns.colours);
        }
        if bodies.cells().is_none() {
            contacts.stats.pairs_checked = units.all_pairs();
        }

        contacts.lists.iter_mut().for_each(|list| list.hits.clear());
        threads::for_each(strips.iter_mut().zip(columns.stretches(len)), |(strip, stretch)| {
            strip.begin(&tick, stretch)
        });
        let has_seam = !seam.list.is_empty();
        if has_seam {
            seam.begin(simd, &bodies.list, &mut columns.velocity, tick.horizon());
        }
        stopwatch.lap(Stage::Contacts);
        let has_turned = mind_manners(strips, bodies, columns, units, rules.dt);
        if !(has_turned || has_seam || strips.iter().any(Strip::has_work)) {
            contacts.lists.iter_mut().for_each(|list| list.impulses.fill(Impulses::default()));
            return false;
        }

        for remaining in (0..rule.substeps).rev() {
            if has_seam {
                seam.separate(simd, &mut columns.velocity, tick.substep, rule.separation);
            }
            let jobs = strips.iter_mut().zip(columns.stretches(len)).zip(&mut contacts.lists);
            let solve = |((strip, stretch), list): ((&mut Strip, _), &mut ContactList)| {
                strip.solve_substep(&tick, stretch, (remaining == 0).then_some(list))
            };
            contacts.stats = contacts.stats.union(threads::map_reduce(jobs, solve, CollisionStats::union));
            if has_seam {
                seam.relax_behind(simd, columns, tick.substep);
            }
        }
        if has_seam {
            seam.bounce(simd, &mut columns.settled, &bodies.list, &columns.colours);
            let strip_of = |slot| (slot / len as u32) as usize;
            contacts.stats =
                contacts.stats.union(seam.report(simd, &tick, &bodies.list, &mut contacts.lists, strip_of));
        }
        true
    }
}

fn gather_seam(seam: &mut Batches, strips: &[Strip], bodies: &[Body], colours: &mut [Colours]) {
    for &member in strips.iter().flat_map(|strip| &strip.crossing) {
        seam.add(member, member.places.map(|slot| &bodies[slot as usize]), colours);
    }
    seam.fill();
}

/// Says whether any walker turned aside.
fn mind_manners(strips: &[Strip], bodies: &Bodies, columns: &mut Columns, units: &mut Units, dt: f32) -> bool {
    let mut has_turned = false;
    for slots in strips.iter().flat_map(|strip| &strip.encounters) {
        let slots = slots.map(|slot| slot as usize);
        let velocities = slots.map(|slot| unpack(columns.settled[slot]));
        if let Some((side, turned)) = make_way(units, slots.map(|slot| &bodies.list[slot]), velocities, dt) {
            let warmed_up = &mut columns.velocity[slots[side]];
            *warmed_up = pack(unpack(*warmed_up) + (turned - velocities[side]));
            (columns.settled[slots[side]], has_turned) = (pack(turned), true);
        }
    }
    has_turned
}
