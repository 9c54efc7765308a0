//! A view, as the bot reckons with it, and the orders that it has given so far.

use glam::DVec2;
use rand::{RngExt, seq::SliceRandom};
use rand_pcg::Pcg32;
use sandtable_content::{Id, defs::NodeId};
use smallvec::SmallVec;

use super::{Doctrine, Order};
use crate::{BuildingKind, graph::View};

pub(super) struct Board<'a> {
    pub doctrine: &'a Doctrine<'a>,
    /// In the order of the view's nodes.
    pub sites: Vec<Site>,
    /// Shuffled, so that the numbers of nodes favour nobody.
    pub held: Vec<usize>,
    pub home: Option<usize>,
    pub orders: Vec<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    Unknown,
    Us,
    /// Nobody, or a neutral team.
    Nobody,
    /// A team that is out.
    Fallen,
    Rival,
}

pub(super) struct Site {
    pub id: NodeId,
    pub at: DVec2,
    pub neighbours: SmallVec<[usize; 6]>,
    pub holder: Holder,
    pub building: Option<BuildingKind>,
    /// Troops that are there, and that are on a road to it.
    pub ours: f64,
    pub theirs: f64,
    pub ours_coming: f64,
    pub theirs_coming: f64,
    /// Troops that are put by for a building.
    pub saved: f64,
    /// Taking it would put a rival out.
    pub is_rival_capital: bool,
    /// From 0 to 1. It decides between choices that are about as good.
    pub whim: f64,
}

impl<'a> Board<'a> {
    pub fn new(view: &View, doctrine: &'a Doctrine, team: &Id, random: &mut Pcg32) -> Self {
        let mut sites = Vec::with_capacity(view.nodes.len());
        for node in &view.nodes {
            let holding = node.holding.as_ref();
            let troops = |are_ours: bool| {
                let sides = holding.into_iter().flat_map(|holding| &holding.troops);
                sides.filter(|(side, _)| (*side == team) == are_ours).map(|(_, troops)| troops).sum()
            };
            sites.push(Site {
                id: node.id,
                at: node.place(),
                neighbours: SmallVec::new(),
                holder: match holding.map(|holding| &holding.owner) {
                    None => Holder::Unknown,
                    Some(Some(owner)) if owner == team => Holder::Us,
                    Some(Some(owner)) if view.eliminated.contains(owner) => Holder::Fallen,
                    Some(Some(owner)) if !doctrine.neutrals.contains(&owner) => Holder::Rival,
                    Some(_) => Holder::Nobody,
                },
                building: holding.and_then(|holding| doctrine.buildings.key(holding.building.as_ref()?)),
                ours: troops(true),
                theirs: troops(false),
                ours_coming: 0.0,
                theirs_coming: 0.0,
                saved: 0.0,
                is_rival_capital: false,
                whim: random.random(),
            });
        }
        for (a, b) in view.roads.iter().filter_map(|&[a, b]| view.index_of(a).zip(view.index_of(b))) {
            sites[a].neighbours.push(b);
            sites[b].neighbours.push(a);
        }
        for (army, to) in view.armies.iter().filter_map(|army| Some((army, view.index_of(army.to)?))) {
            *if army.team == *team { &mut sites[to].ours_coming } else { &mut sites[to].theirs_coming } += army.troops;
        }
        let mut home = None;
        for (node, founder) in view.capitals.iter().filter_map(|(id, founder)| Some((view.index_of(*id)?, founder))) {
            sites[node].is_rival_capital = founder != team && !view.eliminated.contains(founder);
            home = home.or((founder == team && sites[node].holder == Holder::Us).then_some(node));
        }
        let mut held: Vec<usize> = (0..sites.len()).filter(|&node| sites[node].holder == Holder::Us).collect();
        held.shuffle(random);
        Self { doctrine, sites, held, home, orders: Vec::new() }
    }

    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.sites[node].neighbours.iter().copied()
    }

    /// What a node could give up and still beat those that are attacking it.
    pub fn spare(&self, node: usize) -> f64 {
        let site = &self.sites[node];
        (site.ours - self.doctrine.stay_behind - (site.theirs + site.theirs_coming) * 1.1).max(0.0)
    }

    pub fn send(&mut self, from: usize, to: usize, troops: f64) {
        if troops >= 1.0 {
            self.sites[from].ours -= troops;
            self.sites[to].ours_coming += troops;
            self.orders.push(Order::Send { from: self.sites[from].id, to: self.sites[to].id, troops });
        }
    }
}
