//! Armies on the roads: merging, meeting and marching.

use super::{Army, GraphEvent, GraphState};
use crate::{Event, rules::GraphRule};

const NONE: u32 = u32::MAX;

/// Chains the armies of each road, so that only those that share one are compared.
#[derive(Debug, Default)]
pub(super) struct Traffic {
    /// For each road, its last army, and for each army the one before it. The first is all `NONE` between ticks.
    last: Vec<u32>,
    before: Vec<u32>,
    /// The armies of one road, with their distances from its lower end.
    on_road: Vec<(f64, usize)>,
    beaten: Vec<usize>,
}

/// Merges come first, so that two armies that have just become one meet an enemy as one.
pub(super) fn merge_and_meet(graph: &mut GraphState, rule: &GraphRule, traffic: &mut Traffic, events: &mut Vec<Event>) {
    let Traffic { last, before, on_road, beaten } = traffic;
    let armies = &mut graph.armies;
    last.resize(rule.network().roads().len(), NONE);
    before.clear();
    before.extend((0..).zip(&*armies).map(|(index, army)| std::mem::replace(&mut last[army.road as usize], index)));
    for index in (0..armies.len()).rev() {
        let mut next = std::mem::replace(&mut last[armies[index].road as usize], NONE);
        if next == NONE || before[index] == NONE {
            continue;
        }
        on_road.clear();
        while next != NONE {
            let army = &armies[next as usize];
            on_road.push((if army.is_outbound { army.marched } else { army.length - army.marched }, next as usize));
            next = before[next as usize];
        }
        on_road.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        merge(armies, on_road, rule.armies.merge_distance.0);
        on_road.retain(|&(_, army)| armies[army].troops > 0.0);
        meet(armies, on_road, rule, beaten);
    }
    beaten.sort_unstable();
    beaten.dedup();
    for index in beaten.drain(..) {
        let army = &mut armies[index];
        let road = army.ends().map(|node| rule.network().id(node));
        events.push(Event::Graph(GraphEvent::Repulse { team: army.team, troops: army.troops, road }));
        army.turn_back();
    }
}

/// The larger keeps its place and its route. The other is left with no troops.
fn merge(armies: &mut [Army], on_road: &[(f64, usize)], distance: f64) {
    for (rank, &(place, one)) in on_road.iter().enumerate() {
        for &(_, other) in on_road[rank + 1..].iter().take_while(|(ahead, _)| ahead - place <= distance) {
            let [a, b] = [&armies[one], &armies[other]];
            if a.troops == 0.0 {
                break;
            }
            if b.troops > 0.0 && (a.team, a.is_outbound, a.destination()) == (b.team, b.is_outbound, b.destination()) {
                let [kept, gone] = if (a.troops, b.id) > (b.troops, a.id) { [one, other] } else { [other, one] };
                armies[kept].troops += std::mem::take(&mut armies[gone].troops);
            }
        }
    }
}

/// Armies that would pass each other in this tick meet too, however small the meeting gap is.
fn meet(armies: &[Army], on_road: &[(f64, usize)], rule: &GraphRule, beaten: &mut Vec<usize>) {
    let stride = rule.armies.top_speed.0.max(rule.armies.lowest_speed.0) * rule.dt;
    for &(place, one) in on_road.iter().filter(|(_, army)| armies[*army].is_outbound) {
        let gap = (armies[one].length * rule.armies.meeting_gap.0).max(2.0 * stride);
        let ahead = &on_road[on_road.partition_point(|(other, _)| *other < place)..];
        for &(_, other) in ahead.iter().take_while(|(ahead, _)| ahead - place <= gap) {
            let [a, b] = [&armies[one], &armies[other]];
            if !b.is_outbound && a.team != b.team {
                beaten.extend((a.troops <= b.troops).then_some(one));
                beaten.extend((b.troops <= a.troops).then_some(other));
            }
        }
    }
}

/// An army passes through its own team's nodes. At any other, or at its destination, it joins the garrison.
pub(super) fn march(graph: &mut GraphState, rule: &GraphRule) {
    let GraphState { nodes, armies, unsettled, .. } = graph;
    armies.retain_mut(|army| {
        army.marched += rule.speed_of(army.troops) * rule.dt;
        if army.troops == 0.0 || army.marched < army.length - 1e-9 {
            return army.troops > 0.0;
        }
        let [_, reached] = army.ends();
        let goes_on = reached != army.destination() && nodes[reached].owner == Some(army.team);
        if goes_on {
            army.begin_leg(army.leg + 1, rule.network());
        } else {
            nodes[reached].add(army.team, army.troops);
            unsettled.push(reached);
        }
        goes_on
    });
}
