//! Checks that look at more than one value. Types, ranges and references are checked by `fields`.

mod assets;
mod experiments;
mod graph;
mod level;
mod logic;
mod units;
mod waves;

use std::collections::BTreeSet;

pub(crate) use assets::{require_image_within_limit, unplayable_sound, unreadable_image};

use crate::{DefKey, Kind, Problem, Project, Source, limits};

pub(crate) fn run(source: &Source, project: &Project, problems: &mut Vec<Problem>) {
    project.levels.iter().for_each(|(id, level)| level::run(project, id, level, problems));
    project.levels.iter().for_each(|(id, level)| graph::run(project, id, level, problems));
    project.levels.iter().for_each(|(id, level)| logic::run(project, id, level, problems));
    units::run(project, problems);
    for id in project.resources.keys().filter(|id| matches!(id.as_str(), "hp" | "units" | "collisions" | "win_rate")) {
        let path = DefKey::new(Kind::Resource, id.clone()).path();
        problems.push(Problem::error(path, format!("`{id}` is the name of a built-in metric; rename the resource")));
    }
    too_many_tags(project, problems);
    waves::run(project, problems);
    experiments::run(project, problems);
    painted_tiles(source, project, problems);
}

fn too_many_tags(project: &Project, problems: &mut Vec<Problem>) {
    let mut tags = BTreeSet::new();
    for (id, unit) in &project.units {
        tags.extend(&unit.tags);
        if tags.len() > limits::UNIT_TAGS {
            let message = format!("the units of a project have at most {} different tags", limits::UNIT_TAGS);
            return problems.push(Problem::error(DefKey::new(Kind::Unit, id.clone()).path().join("tags"), message));
        }
    }
}

fn painted_tiles(source: &Source, project: &Project, problems: &mut Vec<Problem>) {
    for (key, layer) in &project.layers {
        let mut reported = BTreeSet::new();
        for (tile, cell) in layer.find_each(|tile| !source.has(&tile.definition())) {
            let DefKey { kind, id } = tile.definition();
            if reported.insert(tile.definition()) {
                problems.push(Problem::at_cell(key, cell, &source.why_missing(kind, &id)));
            }
        }
        let is_unlisted = match project.levels.get(&key.level) {
            Some(level) => level.layers.iter().all(|layer| layer.id != key.layer),
            None => !source.has(&DefKey::new(Kind::Level, key.level.clone())),
        };
        if let Some(cell) = is_unlisted.then(|| layer.find(|_| true)).flatten() {
            let message =
                format!("these tiles are not used, because level `{}` lists no layer `{}`", key.level, key.layer);
            problems.push(Problem { severity: crate::Severity::Warning, ..Problem::at_cell(key, cell, &message) });
        }
    }
}
