//! Checks on waves, whichever level they come in.

use crate::{DefKey, Kind, Problem, Project, limits};

pub(super) fn run(project: &Project, problems: &mut Vec<Problem>) {
    let leads_back = |id| project.wave_family(id).skip(1).any(|(child, _)| child == id);
    for (id, wave) in &project.waves {
        let at = |field| DefKey::new(Kind::Wave, id.clone()).path().join(field);
        let only_gathers_children = wave.units.is_empty() && !wave.children.is_empty();
        if wave.units.iter().all(|unit| unit.weight.0 == 0.0) && !only_gathers_children {
            let cure = if wave.units.is_empty() { "add a unit" } else { "give a unit a weight above 0" };
            problems.push(Problem::warning(at("units"), format!("nothing comes in this wave; {cure}")));
        }
        if leads_back(id) {
            let message = "its children lead back to itself; take one of them off";
            problems.push(Problem::error(at("children"), message));
        } else if project.wave_family(id).count() > limits::WAVE_FAMILY
            && !project.wave_family(id).any(|(child, _)| leads_back(child))
        {
            let message =
                format!("with its children and theirs, this is more than {} waves; take some off", limits::WAVE_FAMILY);
            problems.push(Problem::error(at("children"), message));
        }
    }
}
