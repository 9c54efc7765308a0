//! The shortest way along the roads.

use std::{cmp::Reverse, collections::BinaryHeap};

use sandtable_content::graph::Network;

/// Searches outward from the destination, and only as far as it is asked, so that one search serves many sources.
#[derive(Debug, Default)]
pub(super) struct Router {
    marks: Vec<Mark>,
    /// The nodes whose marks must be wiped before the next search.
    touched: Vec<usize>,
    /// By the bits of an estimate, which order as it does.
    frontier: BinaryHeap<Reverse<(u64, usize)>>,
    /// With a single source, the search leans toward it.
    toward: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    distance: f64,
    next: u32,
    is_settled: bool,
}

const UNSEEN: Mark = Mark { distance: f64::INFINITY, next: u32::MAX, is_settled: false };

impl Router {
    pub fn begin(&mut self, network: &Network, destination: usize, only_source: Option<usize>) {
        self.touched.drain(..).for_each(|node| self.marks[node] = UNSEEN);
        self.marks.resize(network.len(), UNSEEN);
        self.frontier.clear();
        self.toward = only_source;
        self.reach(network, destination, Mark { distance: 0.0, ..UNSEEN });
    }

    fn reach(&mut self, network: &Network, node: usize, mark: Mark) {
        let rest = self.toward.map_or(0.0, |source| network.place(source).distance(network.place(node)));
        self.marks[node] = mark;
        self.touched.push(node);
        self.frontier.push(Reverse(((mark.distance + rest).to_bits(), node)));
    }

    /// The nodes from `source`, which must be connected to the destination, to the destination.
    pub fn route_from(&mut self, network: &Network, source: usize) -> Vec<u32> {
        while !self.marks[source].is_settled
            && let Some(Reverse((_, node))) = self.frontier.pop()
        {
            if std::mem::replace(&mut self.marks[node].is_settled, true) {
                continue;
            }
            for link in network.links(node) {
                let (distance, known) = (self.marks[node].distance + link.length, self.marks[link.to()]);
                if distance < known.distance && !known.is_settled {
                    self.reach(network, link.to(), Mark { distance, next: node as u32, is_settled: false });
                }
            }
        }
        let onward = |&node: &u32| Some(self.marks[node as usize].next).filter(|&next| next != UNSEEN.next);
        std::iter::successors(Some(source as u32), onward).collect()
    }
}
