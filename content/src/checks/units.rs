//! Checks on what units and cards do.

use std::collections::BTreeSet;

use crate::{
    DefKey, FieldPath, Id, Kind, Problem, Project,
    defs::{Effect, Shape, Unit},
};

pub(super) fn run(project: &Project, problems: &mut Vec<Problem>) {
    let path = |kind, id: &Id| DefKey::new(kind, id.clone()).path();
    for (id, card) in &project.cards {
        effects_at_a_bare_point(&card.effects, &|| path(Kind::Card, id).join("effects"), problems);
    }
    for (level, (id, block)) in project.levels.iter().flat_map(|(id, level)| std::iter::repeat(id).zip(&level.blocks)) {
        if let crate::defs::Function::Effects(run) = &block.does {
            let within = || format!("levels.{level}.blocks.{id}.does.effects.effects").into();
            effects_at_a_bare_point(&run.effects, &within, problems);
        }
    }
    for (id, unit) in &project.units {
        effects_at_a_bare_point(&unit.on_death, &|| path(Kind::Unit, id).join("on_death"), problems);
        let price = unit.upgrades.as_ref().and_then(|_| project.price_of(id));
        if unit.upgrades.is_some() && price.is_none() {
            let message = "it has no price, so its upgrades are free; give it one here, or make a card that puts it down and has a resource";
            problems.push(Problem::warning(path(Kind::Unit, id).join("upgrades"), message));
        }
        if let Some((upgrades, price)) = unit.upgrades.as_ref().zip(price)
            && let Some(cap) = project.resources.get(&*price.resource).and_then(|resource| resource.cap)
            && let Some(earlier) = upgrades.tiers(price.amount.0).skip(1).position(|(cost, _)| cost > cap.0)
        {
            let message = format!(
                "tier {} costs more `{}` than a team can hold; lower the top tier, or raise the cap",
                earlier + 2,
                price.resource.0
            );
            problems.push(Problem::warning(path(Kind::Unit, id).join("upgrades"), message));
        }
        for (slot, weapon) in unit.weapons.iter().enumerate() {
            for (index, shape) in weapon.shapes.iter().enumerate() {
                if matches!(shape, Shape::Ring(ring) if ring.hole > ring.radius) {
                    let within = format!("{}.weapons.{slot}.shapes.{index}", path(Kind::Unit, id));
                    problems.push(Problem::warning(
                        within.into(),
                        "this ring covers nothing; make its hole smaller than its radius",
                    ));
                }
            }
        }
        let endless: [(&str, &str, Leads); 3] = [
            (
                "on_death",
                "it dies at once and brings itself back without end; give it health, a deploy time or a lifetime",
                left_by_instant_death,
            ),
            ("transformation", "its transformations lead back to itself", |unit| {
                unit.transformation.iter().map(|change| &*change.into).collect()
            }),
            ("riders", "it would have to carry itself", |unit| {
                unit.riders.iter().map(|riders| &*riders.unit).collect()
            }),
        ];
        for (field, message, _) in endless.into_iter().filter(|(.., leads)| comes_back(project, id, unit, *leads)) {
            problems.push(Problem::error(path(Kind::Unit, id).join(field), message));
        }
    }
}

fn effects_at_a_bare_point(effects: &[Effect], path: &dyn Fn() -> FieldPath, problems: &mut Vec<Problem>) {
    for (index, effect) in effects.iter().enumerate() {
        if effect.needs_a_unit() {
            problems.push(Problem::warning(
                path().join(index),
                "no unit is hit here, so this does nothing; put it inside an area",
            ));
        }
        for (within, inner, _) in effect.nested().into_iter().filter(|(.., gives_a_unit)| !gives_a_unit) {
            effects_at_a_bare_point(inner, &|| format!("{}.{index}.{within}", path()).into(), problems);
        }
    }
}

/// The units that one unit leads to.
type Leads = fn(&Unit) -> Vec<&Id>;

fn left_by_instant_death(unit: &Unit) -> Vec<&Id> {
    let dies_at_once =
        unit.deploy_time.0 == 0.0 && (unit.health.0 == 0.0 || unit.lifetime.is_some_and(|time| time.0 == 0.0));
    let spawns = if dies_at_once { Effect::spawns(&unit.on_death) } else { Vec::new() };
    spawns
        .into_iter()
        .filter(|spawn| spawn.deploy_time.is_none_or(|time| time.0 == 0.0))
        .map(|spawn| &*spawn.unit)
        .collect()
}

fn comes_back(project: &Project, start: &Id, unit: &Unit, leads: Leads) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), leads(unit));
    while let Some(id) = waiting.pop() {
        if seen.insert(id) {
            waiting.extend(project.units.get(id).into_iter().flat_map(|unit| leads(unit)));
        }
    }
    seen.contains(start)
}
