//! Checks on a level's blocks and wires. What can be reached takes the simulation's terrain to find.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::{algo::kosaraju_scc, graphmap::DiGraphMap};

use crate::{
    FieldPath, FlagRole, Id, Problem, Project,
    defs::{Block, Function, Level, Output},
    fields::in_words,
};

pub(super) fn run(project: &Project, id: &Id, level: &Level, problems: &mut Vec<Problem>) {
    if level.blocks.is_empty() {
        return;
    }
    let path = FieldPath::of_level(id);
    let mut warn = |within: String, message: &str| {
        problems.push(Problem::warning(format!("{path}.{within}").into(), message));
    };
    let feeding: BTreeSet<&Id> = level.blocks.values().flat_map(|block| &block.wires).map(|wire| &*wire.from).collect();
    let manned: BTreeSet<&Id> = level.mobs.values().map(|mob| &*mob.fight).collect();
    let set: BTreeSet<&Id> =
        project.flag_uses(id).filter(|usage| usage.role == FlagRole::Sets).map(|usage| &usage.flag).collect();
    let graph = project.graph_of(id);
    let is_built = level.bounds();
    for (id, block) in &level.blocks {
        let own = match &block.does {
            _ if !is_built(block.at) => Some("this is outside the dungeon's bounds, so it does nothing".to_owned()),
            Function::Fight if !manned.contains(id) => Some("this fight has no mobs; drop some for it".to_owned()),
            Function::ReadFlag(read)
                if !set.contains(&*read.flag)
                    && project.flags.get(&*read.flag).is_some_and(|flag| !flag.starts_set) =>
            {
                Some(format!(
                    "the flag `{}` is read here and never set; add a block or an effect that sets it",
                    read.flag.0
                ))
            }
            Function::Checkpoint if level.respawn.is_none() => {
                Some("heroes do not come back in this level; turn on its Respawn".to_owned())
            }
            Function::WaveBegan(_) | Function::WaveCleared(_) if level.wave_plan.is_none() => {
                Some("the level has no wave plan, so this never comes on".to_owned())
            }
            Function::Resource(held)
                if level.teams.get(&*held.team).is_some_and(|team| !team.resources.contains(&held.resource)) =>
            {
                Some(format!(
                    "this never comes on; add `{}` to the resources of team `{}`",
                    held.resource.0, held.team.0
                ))
            }
            Function::NodeOwned(owned) if graph.is_none_or(|graph| graph.network.index_of(owned.node).is_none()) => {
                Some(format!("the level has no node {}, so this never comes on", owned.node))
            }
            _ => None,
        };
        for message in own.as_deref().into_iter().chain(loose_end(block, feeding.contains(id))) {
            warn(format!("blocks.{id}"), message);
        }
        for (index, wire) in block.wires.iter().enumerate() {
            let from = level.blocks.get(&*wire.from).filter(|from| !from.does.outputs().contains(&wire.output));
            let lacking = match from {
                Some(from) => Some((from, "output")),
                None => (!block.does.inputs().contains(&wire.input)).then_some((block, "input")),
            };
            if let Some((owner, port)) = lacking {
                let message = format!("this wire does nothing, as {} has no such {port}", owner.describe());
                warn(format!("blocks.{id}.wires.{index}"), &message);
            }
        }
    }
    for (id, mob) in &level.mobs {
        if let Some(block) = level.blocks.get(&*mob.fight).filter(|block| block.does != Function::Fight) {
            let message = format!("this never spawns, as its block is no fight but `{}`", in_words(block.does.name()));
            warn(format!("mobs.{id}.fight"), &message);
        }
    }
    for ring in restless_loops(level) {
        let mut names: Vec<String> = ring.iter().take(4).map(|id| level.blocks[*id].describe()).collect();
        names.extend((ring.len() > 4).then(|| format!("{} more", ring.len() - 4)));
        let message = format!(
            "this loop inverts its own power, so it can oscillate: {}; put a delay in it to make a clock",
            names.join(" and ")
        );
        warn(format!("blocks.{}", ring[0]), &message);
    }
}

fn loose_end(block: &Block, is_feeding: bool) -> Option<&'static str> {
    let needs_power = !block.does.inputs().is_empty() && block.wires.is_empty();
    match &block.does {
        Function::Door(door) if needs_power && !door.starts_open => {
            Some("nothing can open this door; wire a block to it")
        }
        Function::Trigger(_) if is_feeding => None,
        Function::Fight if !needs_power => None,
        does if !does.outputs().is_empty() && !is_feeding && *does != Function::Fight => {
            Some("this is wired to nothing; drag from its output to another block")
        }
        _ => needs_power.then_some("nothing is wired to this; drag to it from another block's output"),
    }
}

/// The groups of blocks in which power can come back inverted, with no delay on the way.
fn restless_loops(level: &Level) -> Vec<Vec<&Id>> {
    let inverts = |id: &Id| matches!(level.blocks[id].does, Function::Not | Function::Trigger(_));
    let passes_at_once = |id: &Id| {
        level.blocks.get(id).is_some_and(|block| matches!(block.does, Function::And | Function::Or) || inverts(id))
    };
    let wires = level.blocks.iter().filter(|(id, _)| passes_at_once(id)).flat_map(|(id, block)| {
        let wires = block.wires.iter().filter(|wire| wire.output == Output::Main && passes_at_once(&wire.from));
        wires.map(move |wire| (&*wire.from, id))
    });
    let graph = DiGraphMap::<&Id, ()>::from_edges(wires);
    // A group is calm if each block can be given a state that agrees with every wire into it.
    let is_restless = |group: &Vec<&Id>| {
        let mut states: BTreeMap<&Id, Option<bool>> = group.iter().map(|&id| (id, None)).collect();
        let mut waiting = vec![(group[0], false)];
        while let Some((id, state)) = waiting.pop() {
            match states.get_mut(id).map(|known| known.replace(state)) {
                Some(Some(known)) if known != state => return true,
                Some(None) => waiting.extend(graph.neighbors(id).map(|next| (next, state != inverts(next)))),
                _ => {}
            }
        }
        false
    };
    let mut groups: Vec<_> = kosaraju_scc(&graph).into_iter().filter(is_restless).collect();
    groups.iter_mut().for_each(|group| group.sort());
    groups
}
