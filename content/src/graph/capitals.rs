//! Chooses capitals around the rim of a generated graph, so that the teams start about equally well.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{Network, recipe::STEPS};
use crate::defs::Symmetry;

/// Nodes that are tried for each capital, and trials from one beginning.
const CANDIDATES: usize = 8;
const TRIALS: usize = 64;
const SMALL_GRAPH: usize = 2000;

/// A node for each team, unless there are too few. `points` are the nodes' places about the centre of symmetry.
pub(super) fn choose(network: &Network, points: &[DVec2], symmetry: Symmetry, teams: usize) -> Option<Vec<usize>> {
    let symmetry = match symmetry {
        _ if teams % 2 == 1 => Symmetry::None,
        Symmetry::Quarters if !teams.is_multiple_of(4) => Symmetry::HalfTurn,
        symmetry => symmetry,
    };
    let images = symmetry.images();
    let step = 1.0 / teams as f64;
    let first = match symmetry {
        Symmetry::Mirror => step / 2.0 - 0.25,
        Symmetry::Quarters => step / 2.0,
        Symmetry::None | Symmetry::HalfTurn => 0.125,
    };
    let corner = points.iter().fold(DVec2::ZERO, |corner, at| corner.max(at.abs()));
    let shift = network.place(0) - points[0] / STEPS;
    let with_images = |node: usize| -> Option<Vec<usize>> {
        images
            .iter()
            .map(|&image| network.nearest(points[node] * image / STEPS + shift, 0.5 / STEPS, |_| true))
            .collect()
    };

    // Each seat has a few candidates, near its share of the rim.
    let (mut seats, mut candidates): (Vec<Seat>, Vec<Vec<Seat>>) = Default::default();
    for seat in 0..teams / images.len() {
        let angle = (first + step * seat as f64) * TAU;
        let heading = DVec2::new(libm::cos(angle), libm::sin(angle));
        let ideal = heading / heading.abs().max_element() * corner;
        let mut nearest: Vec<usize> = (0..points.len()).collect();
        nearest.sort_by_cached_key(|&node| points[node].distance_squared(ideal) as u64);
        let is_free = |nodes: &Vec<usize>| are_distinct(&[seats.concat(), nodes.clone()].concat());
        let wanted = (points.len() / teams / 2).clamp(1, CANDIDATES);
        candidates.push(nearest.into_iter().filter_map(with_images).filter(is_free).take(wanted).collect());
        seats.push(candidates[seat].first()?.clone());
    }

    if seats.len() <= 1 {
        return Some(seats.concat());
    }
    // One capital at a time can get stuck, so a small graph is tried from several beginnings.
    let beginnings = (1..CANDIDATES.min(SMALL_GRAPH / points.len()))
        .map(|rank| candidates.iter().map(|nodes| nodes[rank % nodes.len()].clone()).collect::<Vec<_>>());
    let beginnings = std::iter::once(seats).chain(beginnings).filter(|seats| are_distinct(&seats.concat()));
    let improved = beginnings.map(|seats| improve(network, seats, &candidates));
    improved.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, capitals)| capitals)
}

/// A capital with its images.
type Seat = Vec<usize>;

/// Keeps each change of one seat that is fairer. Gives the unfairness that is left, and the capitals.
fn improve(network: &Network, mut seats: Vec<Seat>, candidates: &[Vec<Seat>]) -> (f64, Vec<usize>) {
    let mut least = unfairness(network, &seats.concat());
    let trials = (0..CANDIDATES).flat_map(|rank| (0..candidates.len()).map(move |seat| (seat, rank)));
    for (seat, rank) in trials.cycle().take(TRIALS) {
        let Some(candidate) = candidates[seat].get(rank).filter(|&nodes| least > 0.0 && *nodes != seats[seat]) else {
            continue;
        };
        let earlier = std::mem::replace(&mut seats[seat], candidate.clone());
        match Some(seats.concat()).filter(|all| are_distinct(all)).map(|all| unfairness(network, &all)) {
            Some(tried) if tried < least => least = tried,
            _ => seats[seat] = earlier,
        }
    }
    (least, seats.concat())
}

fn are_distinct(nodes: &[usize]) -> bool {
    nodes.iter().enumerate().all(|(index, node)| !nodes[..index].contains(node))
}

/// How much the capitals differ in the nodes that are nearest to them, in the way to a rival and in their roads.
fn unfairness(network: &Network, capitals: &[usize]) -> f64 {
    // For each node, its hops from the nearest capitals and those capitals as bits.
    let (mut claims, mut reached) = (vec![(0u32, 0u64); network.len()], capitals.to_vec());
    capitals.iter().enumerate().for_each(|(team, &node)| claims[node].1 = 1 << (team % 64));
    let (mut room, mut rival) = (vec![0.0; capitals.len()], vec![network.len() as f64; capitals.len()]);
    let mut next = 0;
    while let Some(&node) = reached.get(next) {
        let (hops, teams) = claims[node];
        let sole = teams.is_power_of_two().then_some(teams.trailing_zeros() as usize);
        sole.into_iter().for_each(|team| room[team] += 1.0);
        for link in network.links(node) {
            let claim = &mut claims[link.to()];
            if claim.1 == 0 {
                reached.push(link.to());
                claim.0 = hops + 1;
            }
            if claim.0 > hops {
                claim.1 |= teams;
            }
        }
        next += 1;
    }
    for [a, b] in network.roads().filter(|&[a, b]| claims[a].1 != claims[b].1) {
        for end in [a, b].into_iter().filter(|&end| claims[end].1.is_power_of_two()) {
            let nearest = &mut rival[claims[end].1.trailing_zeros() as usize];
            *nearest = nearest.min(f64::from(claims[a].0 + claims[b].0 + 1));
        }
    }
    let roads: Vec<f64> = capitals.iter().map(|&node| network.links(node).len() as f64).collect();
    spread(&room) + 0.3 * spread(&rival) + 0.15 * spread(&roads)
}

/// The standard deviation, as a share of the mean.
fn spread(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let variance = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / values.len() as f64;
    variance.sqrt() / mean.max(1.0)
}
