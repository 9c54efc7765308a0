//! Checks that look at more than one value. Types, ranges and references are checked by `fields`.

mod experiments;
mod graph;
mod level;
mod logic;
mod units;
mod waves;

use std::collections::BTreeSet;

use crate::{DefKey, Kind, Problem, Project, Source, defs::ArtName, did_you_mean, limits, text::image_size};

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
        let unknown: BTreeSet<DefKey> =
            layer.palette().map(|tile| tile.definition()).filter(|definition| !source.has(definition)).collect();
        for definition in unknown {
            let Some(cell) = layer.find(|tile| tile.definition() == definition) else { continue };
            let hint = did_you_mean(&definition.id, source.ids(definition.kind));
            let message = format!("there is no {} `{}`{hint}", definition.kind.noun(), definition.id);
            problems.push(Problem::at_cell(key, cell, &message));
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

/// Looks only as far as an image's size, or a drawing's XML.
pub(crate) fn unreadable_image(name: &ArtName, bytes: &[u8]) -> Option<Problem> {
    let cause = if name.is_drawing() {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        roxmltree::Document::parse_with_options(&String::from_utf8_lossy(bytes), options).err()?.to_string()
    } else {
        match image_size(bytes) {
            Ok(size) if size.iter().all(|&side| side <= limits::IMAGE_SIDE) => return None,
            Ok(_) => format!("it is larger than the limit of {} pixels a side", limits::IMAGE_SIDE),
            Err(error) => error.to_string(),
        }
    };
    Some(Problem {
        severity: crate::Severity::Warning,
        ..Problem::in_file(&name.file(), 1, format!("this image cannot be drawn: {cause}"))
    })
}
