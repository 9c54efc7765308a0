//! The events of a match, in a designer's words.

use sandtable_content::{DefKey, Id, Kind, defs::Effect};
use sandtable_sim::{DeathStep, Event, Rules, UnitState, graph::GraphEvent};

/// `Bomb and Imp ×3`.
fn remains(unit: &UnitState, rules: &Rules) -> String {
    let effects = rules.project.units.get(rules.units.id(unit.kind)).into_iter().flat_map(|unit| &unit.on_death);
    let names = effects.filter_map(|effect| {
        let Effect::Spawn(spawn) = effect else { return None };
        let title = rules.project.title(&DefKey::new(Kind::Unit, (*spawn.unit).clone()));
        Some(if spawn.count.0 == 1 { title } else { format!("{title} ×{}", spawn.count.0) })
    });
    names.reduce(|all, next| format!("{all} and {next}")).unwrap_or_else(|| "units".to_owned())
}

pub(crate) fn describe(event: &Event, rules: &Rules) -> String {
    let title = |kind, id: &Id| rules.project.title(&DefKey::new(kind, id.clone()));
    let name = |unit: &UnitState| format!("{} {}", title(Kind::Unit, rules.units.id(unit.kind)), unit.id.0);
    let who = |unit: &UnitState| format!("{} ({})", name(unit), rules.team_title(unit.team));
    let place = |at: glam::Vec2| format!("at {:.1}, {:.1}", at.x, at.y);
    match event {
        Event::Spawn(unit) if rules.units[unit.kind].is_bomb() => format!("{} is set {}", who(unit), place(unit.at)),
        Event::Spawn(unit) => format!("{} enters {} with {} HP", who(unit), place(unit.at), unit.health),
        Event::Upgrade(unit) => format!("{} is upgraded to tier {}", who(unit), unit.upgrades + 1),
        Event::Pickup(unit) => format!("{} is taken {}", who(unit), place(unit.at)),
        Event::Sell(unit) => format!("{} is sold", who(unit)),
        Event::Surface(unit) => format!("{} comes up {}", who(unit), place(unit.at)),
        Event::Transform(unit) => format!("{} transforms with {} HP left", who(unit), unit.health),
        Event::Death(unit) => format!("{} dies {}", who(unit), place(unit.at)),
        Event::Exit(unit) => format!("{} leaves by an exit", who(unit)),
        Event::DeathStep { unit, step } => {
            let does = match step {
                DeathStep::OwnerGrant => "pays its own team",
                DeathStep::Blast => "blasts the area",
                DeathStep::Spawn => &format!("leaves {}", remains(unit, rules)),
                DeathStep::Zone => "leaves a zone or another effect",
                DeathStep::OpponentGrant => "pays its enemies",
                DeathStep::Projectile => "fires a shot",
                DeathStep::Curse => "sets off its curse",
            };
            format!("      Step {}: {} {does}", *step as u8, name(unit))
        }
        Event::Grant { team, resource, amount } => {
            let verb = if *amount < 0.0 { "loses" } else { "gains" };
            format!(
                "{} {verb} {} {}",
                rules.team_title(*team),
                (amount.abs() * 100.0).round() / 100.0,
                title(Kind::Resource, rules.resources.id(*resource))
            )
        }
        Event::Play { team, card, at } => {
            format!("{} plays {} {}", rules.team_title(*team), title(Kind::Card, rules.cards.id(*card)), place(*at))
        }
        Event::Graph(event) => describe_on_graph(*event, rules),
        Event::Signal(signal) => signal.describe(rules),
        Event::Flag { flag, value } => {
            format!("Flag “{}” is {}", title(Kind::Flag, rules.flags.id(*flag)), if *value { "set" } else { "reset" })
        }
        Event::Message(block) => format!("“{}”", rules.logic.message(*block)),
        Event::Oscillation(block) => format!("The loop through {} oscillates", rules.describe_block(*block)),
        Event::Room(room) => format!("A hero enters {}", rules.logic.rooms[*room].name),
        Event::Refused(refused) => format!("Refused: {}", refused.1),
        Event::Wave { number } => format!("Wave {number} begins"),
        Event::End { winner: Some(team) } => format!("{} wins", rules.team_title(*team)),
        Event::End { winner: None } => "The match is drawn".to_owned(),
        Event::Hurt { .. } | Event::Strike { .. } | Event::Blast { .. } | Event::Sound(_) => String::new(),
    }
}

fn describe_on_graph(event: GraphEvent, rules: &Rules) -> String {
    match event {
        GraphEvent::Capture { node, team } => format!("{} takes node {node}", rules.team_title(team)),
        GraphEvent::Desert { node } => format!("Node {node} is left empty"),
        GraphEvent::Build { node, team, building } => {
            let title = rules.project.title(&DefKey::new(Kind::Building, rules.buildings.id(building).clone()));
            format!("{} builds {title} at node {node}", rules.team_title(team))
        }
        GraphEvent::Repulse { team, troops, road: [from, to] } => {
            format!(
                "An army of {} ({}) is turned back between nodes {from} and {to}",
                troops.floor(),
                rules.team_title(team)
            )
        }
        GraphEvent::Out { team } => format!("{} has lost its capital, and is out", rules.team_title(team)),
    }
}
