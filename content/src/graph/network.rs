//! The shape of a graph: where its nodes are and which roads join them.

use glam::DVec2;

use super::grid::Grid;
use crate::defs::NodeId;

/// Nodes are indexed from 0 in the order of their ids. Places are in map units.
#[derive(Debug)]
pub struct Network {
    ids: Vec<NodeId>,
    places: Vec<DVec2>,
    /// In order, each with its lower end first.
    roads: Vec<[u32; 2]>,
    /// Each node's links, one node after another, and where those of each begin.
    links: Vec<Link>,
    first_link: Vec<u32>,
    /// For each node, the lowest node that can be reached from it.
    parts: Vec<u32>,
    grid: Grid,
}

/// A road, as one of its ends sees it.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    to: u32,
    pub road: u32,
    pub length: f64,
}

impl Link {
    pub fn to(&self) -> usize {
        self.to as usize
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (&self.ids, &self.places, &self.roads) == (&other.ids, &other.places, &other.roads)
    }
}

impl Network {
    /// A road that is given twice counts once, and one from a node to itself not at all.
    pub(super) fn new(ids: Vec<NodeId>, places: Vec<DVec2>, mut roads: Vec<[u32; 2]>) -> Self {
        roads.retain(|[a, b]| a != b);
        roads.iter_mut().for_each(|ends| ends.sort_unstable());
        roads.sort_unstable();
        roads.dedup();

        let mut first_link = vec![0; ids.len() + 1];
        roads.as_flattened().iter().for_each(|&end| first_link[end as usize + 1] += 1);
        (1..first_link.len()).for_each(|node| first_link[node] += first_link[node - 1]);
        let (mut links, mut free) = (vec![Link { to: 0, road: 0, length: 0.0 }; roads.len() * 2], first_link.clone());
        for (road, &[a, b]) in (0..).zip(&roads) {
            let length = places[a as usize].distance(places[b as usize]);
            for (from, to) in [(a as usize, b), (b as usize, a)] {
                links[free[from] as usize] = Link { to, road, length };
                free[from] += 1;
            }
        }

        let [low, high] = bounds(&places);
        let mut grid = Grid::new(low, high, places.len());
        places.iter().for_each(|&at| grid.add(at));
        let mut network = Self { ids, places, roads, links, first_link, parts: Vec::new(), grid };
        network.parts = network.find_parts();
        network
    }

    fn find_parts(&self) -> Vec<u32> {
        let (mut parts, mut waiting) = (vec![u32::MAX; self.len()], Vec::new());
        for first in 0..self.len() {
            waiting.push(first);
            while let Some(node) = waiting.pop() {
                if parts[node] == u32::MAX {
                    parts[node] = first as u32;
                    waiting.extend(self.links(node).iter().map(Link::to));
                }
            }
        }
        parts
    }

    #[expect(clippy::len_without_is_empty, reason = "a level with no nodes has no network")]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn id(&self, node: usize) -> NodeId {
        self.ids[node]
    }

    pub fn index_of(&self, id: NodeId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    pub fn place(&self, node: usize) -> DVec2 {
        self.places[node]
    }

    /// The top left and bottom right of the box around the nodes.
    pub fn bounds(&self) -> [DVec2; 2] {
        bounds(&self.places)
    }

    pub fn roads(&self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        self.roads.iter().map(|ends| ends.map(|end| end as usize))
    }

    /// In the order of the nodes that they lead to.
    #[inline]
    pub fn links(&self, node: usize) -> &[Link] {
        &self.links[self.first_link[node] as usize..self.first_link[node + 1] as usize]
    }

    pub fn are_connected(&self, a: usize, b: usize) -> bool {
        self.parts[a] == self.parts[b]
    }

    /// The first node of each part that no road joins to the others.
    pub fn parts(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&node| self.parts[node] as usize == node)
    }

    /// The nearest accepted node within `radius`. Of two as near, the lower wins.
    pub fn nearest(&self, at: DVec2, radius: f64, accept: impl Fn(usize) -> bool) -> Option<usize> {
        let mut best = (radius * radius, usize::MAX);
        self.grid.any(at, radius, |node| {
            let rank = (self.places[node].distance_squared(at), node);
            if rank < best && accept(node) {
                best = rank;
            }
            false
        });
        Some(best.1).filter(|&node| node != usize::MAX)
    }

    /// For each node, the fewest roads to it from one of `sources`, if that is at most `limit`.
    pub fn hops_from(&self, sources: impl Iterator<Item = usize>, limit: u32) -> Vec<Option<u32>> {
        let (mut hops, mut reached) = (vec![None; self.len()], Vec::from_iter(sources.map(|node| (node, 0))));
        reached.iter().for_each(|&(node, _)| hops[node] = Some(0));
        let mut next = 0;
        while let Some(&(node, so_far)) = reached.get(next).filter(|(_, so_far)| *so_far < limit) {
            for link in self.links(node) {
                if hops[link.to()].is_none() {
                    hops[link.to()] = Some(so_far + 1);
                    reached.push((link.to(), so_far + 1));
                }
            }
            next += 1;
        }
        hops
    }
}

fn bounds(places: &[DVec2]) -> [DVec2; 2] {
    places.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], &at| [low.min(at), high.max(at)])
}
