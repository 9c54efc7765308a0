//! Fights at nodes, and nodes changing hands.

use sandtable_content::defs::Presence;

use super::{GraphEvent, GraphState, NodeState};
use crate::{Event, Rules, Team, rules::GraphRule, world::Units};

#[derive(Debug, Default)]
pub(super) struct Fights {
    /// The units that count as troops, by node.
    guests: Vec<Guest>,
    sides: Vec<Side>,
}

#[derive(Clone, Copy, Debug)]
struct Guest {
    node: usize,
    row: usize,
    team: Team,
    worth: f64,
}

/// One team at one node.
#[derive(Clone, Copy, Debug)]
struct Side {
    team: Team,
    /// Its garrison and its units together.
    strength: f64,
    /// The share of that which is left after this tick.
    surviving: f64,
}

pub(super) fn fight(
    graph: &mut GraphState,
    rules: &Rules,
    units: &mut Units,
    Fights { guests, sides }: &mut Fights,
    events: &mut Vec<Event>,
) {
    let Some(rule) = &rules.graph else { return };
    find_guests(guests, rules, rule, units);
    let GraphState { nodes, unsettled, .. } = graph;
    unsettled.extend(guests.iter().map(|guest| guest.node));
    unsettled.sort_unstable();
    unsettled.dedup();
    let mut later_guests = &guests[..];
    unsettled.retain(|&index| {
        let (node, here) = (&mut nodes[index], later_guests.partition_point(|guest| guest.node <= index));
        let guests = later_guests.split_off(..here).unwrap_or_default();
        muster(sides, node, guests);
        if sides.len() > 1 {
            exchange_blows(sides, rule);
            let surviving = |team| sides.iter().find(|side| side.team == team).map_or(0.0, |side| side.surviving);
            node.troops.retain(|(team, troops)| {
                *troops *= surviving(*team);
                *troops > 0.0
            });
            guests.iter().for_each(|guest| units.health[guest.row] *= surviving(guest.team) as f32);
        }
        sides.retain(|side| side.strength * side.surviving >= rule.fewest_troops);
        let owner = match sides[..] {
            [] if node.building.is_none_or(|kind| !rules.buildings[kind].is_capital) => None,
            [side] => Some(side.team),
            _ => node.owner,
        };
        if std::mem::replace(&mut node.owner, owner) != owner {
            let node = rule.network().id(index);
            events.push(Event::Graph(
                owner.map_or(GraphEvent::Desert { node }, |team| GraphEvent::Capture { node, team }),
            ));
        }
        // Units may walk away, so their node is looked at again.
        sides.len() > 1 || !guests.is_empty()
    });
}

fn find_guests(guests: &mut Vec<Guest>, rules: &Rules, rule: &GraphRule, units: &Units) {
    guests.clear();
    let Some(counted) = rule.units_as_troops else { return };
    let counts = |&row: &usize| {
        units.is_alive(row)
            && !rules.teams[units.team[row]].neutral
            && units.modifiers[row].presence != Presence::Untouchable
            && counted.tags.admit(rules.units[units.kind[row]].tags)
    };
    for row in (0..units.len()).filter(counts) {
        let worth = counted.worth * f64::from(units.health[row] / units.full_health[row]);
        let node = rule.network().nearest(rule.to_map_units(units.position[row]), counted.within, |_| true);
        guests.extend(node.filter(|_| worth > 0.0).map(|node| Guest { node, row, team: units.team[row], worth }));
    }
    guests.sort_unstable_by_key(|guest| (guest.node, guest.row));
}

fn muster(sides: &mut Vec<Side>, node: &NodeState, guests: &[Guest]) {
    sides.clear();
    for (team, strength) in node.troops.iter().copied().chain(guests.iter().map(|guest| (guest.team, guest.worth))) {
        match sides.iter_mut().find(|side| side.team == team) {
            Some(side) => side.strength += strength,
            None => sides.push(Side { team, strength, surviving: 1.0 }),
        }
    }
}

/// Every loss comes from the strengths at the start of the tick, so no side strikes first.
fn exchange_blows(sides: &mut [Side], rule: &GraphRule) {
    let total: f64 = sides.iter().map(|side| side.strength).sum();
    for side in sides {
        let left = side.strength - (total - side.strength) * rule.damage;
        side.surviving = if left < rule.fewest_troops { 0.0 } else { left / side.strength };
    }
}
