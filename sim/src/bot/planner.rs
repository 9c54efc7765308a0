//! Chooses what to spend on next against waves: a tower, a wall across the route, or an upgrade.

use glam::Vec2;
use rand::{RngExt, seq::IndexedRandom};

use super::{
    Mind, Move,
    defence::{Defence, Lane, worth},
    reading::tower_of,
};
use crate::{CardKind, Emplacement, Forecast, Offer, UnitKind, World, rules::Price};

/// How far a wall may run on each side of the route that it crosses.
const WALL_ARM: u32 = 5;
/// Trying a wall searches the map, and one decision searches at most about this many cells.
const CELLS_SEARCHED: f32 = 1e6;

/// A card of the hand that puts down a unit which shoots or blocks.
struct Ware<'a> {
    card: CardKind,
    offer: Offer<'a>,
    kind: UnitKind,
    cost: f64,
}

/// The best purchase found so far.
struct Shortlist<'a> {
    world: &'a World,
    /// By resource: what the team holds, and what the next wave will bring.
    means: Vec<(f64, f64)>,
    present_worth: f32,
    best: (f32, Vec<Move>),
}

impl Shortlist<'_> {
    /// What a price counts for, unless it is out of reach. What must be waited for counts double.
    fn burden(&self, price: Price, count: usize) -> Option<f32> {
        let Some((resource, each)) = price else { return Some(0.01) };
        let (cost, (held, income)) = (each * count as f64, self.means[resource.index()]);
        (cost <= held + income + 1e-6).then(|| (cost + (cost - held).max(0.0)).max(0.01) as f32)
    }

    fn consider(&mut self, worth: f32, burden: f32, moves: impl FnOnce(&World) -> Option<Vec<Move>>) {
        let value = (worth - self.present_worth) / burden;
        if value > self.best.0
            && let Some(moves) = moves(self.world)
        {
            self.best = (value, moves);
        }
    }
}

impl Mind<'_> {
    /// The moves that add most to the defence for their cost. It does not think while it can pay for nothing.
    pub(super) fn plan(&mut self, world: &World) -> Vec<Move> {
        let (rules, team, state) = (self.rules, self.team, world.team(self.team));
        let ware = |&card: &CardKind| {
            let offer = world.offer(rules, team, card).ok()?;
            Some(Ware { card, offer, kind: tower_of(&offer, rules)?, cost: offer.price.map_or(0.0, |(_, cost)| cost) })
        };
        let wares: Vec<Ware> = state.hand().iter().filter_map(ware).collect();
        let towers: Vec<Emplacement> = world.emplacements(rules).filter(|tower| tower.team == team).collect();
        let upgrade_cost =
            |tower: &Emplacement| Some(rules.units[tower.kind].tiers.get(usize::from(tower.upgrades) + 1)?.cost);
        let mut prices = wares.iter().map(|ware| ware.offer.price).chain(towers.iter().filter_map(upgrade_cost));
        if !prices.any(|price| state.can_pay(price)) {
            return Vec::new();
        }

        let mut defence = Defence::new(world, rules, &towers);
        let lanes = defence.lanes(world, &[]);
        // With no tower yet, or no wave to come, there is nothing to wait for.
        let plan = rules.plan.as_ref().filter(|_| !towers.is_empty() && world.next_wave_at(rules).is_some());
        let income = plan.map(|plan| Forecast::new(rules, plan).threat(&plan.resolve(rules, world.wave() + 1)).income);
        let means = rules.resources.iter().map(|(resource, rule)| {
            let held = state.stock(resource).map_or(0.0, |stock| stock.held);
            (held, income.as_ref().map_or(0.0, |income| income[resource.index()].min(rule.cap - held)))
        });
        let mut list = Shortlist {
            world,
            means: means.collect(),
            present_worth: worth(&lanes, &[], &[]),
            best: (0.0, Vec::new()),
        };

        for tower in &towers {
            if let Some(burden) = upgrade_cost(tower).and_then(|price| list.burden(price, 1)) {
                let upgraded = defence.rate(Emplacement { upgrades: tower.upgrades + 1, ..*tower });
                let worth = worth(&lanes, &upgraded, &defence.rate(*tower));
                list.consider(worth, burden, |_| Some(vec![Move::Upgrade(tower.at)]));
            }
        }
        let mut searches = ((CELLS_SEARCHED / rules.terrain.size().element_product()) as u32).max(1);
        let blockers = wares.iter().filter(|ware| rules.units[ware.kind].blocks_routes);
        let brick = blockers.min_by(|a, b| a.cost.total_cmp(&b.cost));
        for attempt in 0..self.care {
            let Some(on_lane) = self.point_on(&lanes) else { break };
            let (wares, cells) = match brick.filter(|_| attempt % 3 == 2) {
                Some(brick) => (std::slice::from_ref(brick), self.wall_through(world, brick, on_lane)),
                None => (&wares[..], vec![self.around(on_lane, 3.0)]),
            };
            self.try_building(&mut list, &mut defence, &lanes, wares, &cells, &mut searches);
        }
        list.best.1
    }

    fn point_on(&mut self, lanes: &[Lane]) -> Option<Vec2> {
        let mut points = lanes.choose(&mut self.random)?.points();
        points.nth(self.random.random_range(0..points.len().max(1) as u32) as usize)
    }

    /// A straight run of free cells. One end goes on to whatever stops it, so that walkers must round the other.
    fn wall_through(&mut self, world: &World, brick: &Ware, cell: Vec2) -> Vec<Vec2> {
        let way = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][self.random.random_range(0..4u32) as usize];
        let open_arm = self.random.random_range(0..=WALL_ARM);
        let is_free = |&at: &Vec2| world.landing_place(self.rules, self.team, &brick.offer, at).is_ok();
        let arm = |way: Vec2, steps: std::ops::RangeInclusive<u32>| {
            steps.map(move |step| cell + way * step as f32).take_while(is_free)
        };
        let mut cells: Vec<_> = arm(way, 0..=WALL_ARM).collect();
        cells.reverse();
        cells.extend(arm(-way, 1..=open_arm));
        cells
    }

    /// Considers each of `wares` on all of `cells`.
    fn try_building(
        &self,
        list: &mut Shortlist,
        defence: &mut Defence,
        lanes: &[Lane],
        wares: &[Ware],
        cells: &[Vec2],
        searches: &mut u32,
    ) {
        let (rules, team, world) = (self.rules, self.team, list.world);
        let ground = || lanes.iter().filter(|lane| !lane.is_air()).flat_map(Lane::points);
        let is_in_the_way = ground().any(|point| cells.iter().any(|cell| cell.floor() == point.floor()));
        let mut detours = None;
        for ware in wares {
            let places = cells.iter().map(|&cell| world.landing_place(rules, team, &ware.offer, cell).ok());
            let Some(burden) = list.burden(ware.offer.price, cells.len()) else { continue };
            let Some(places) = places.collect::<Option<Vec<_>>>() else { continue };
            let lanes = match (is_in_the_way, rules.units[ware.kind].blocks_routes) {
                (false, _) => lanes,
                (true, true) if detours.is_some() || *searches > 0 => detours.get_or_insert_with(|| {
                    *searches -= 1;
                    defence.lanes(world, cells)
                }),
                // A tower that walkers do not route around would only be jostled.
                (true, _) => continue,
            };
            let guns: Vec<_> = places
                .iter()
                .flat_map(|&at| defence.rate(Emplacement { kind: ware.kind, upgrades: 0, team, at }))
                .collect();
            list.consider(worth(lanes, &guns, &[]), burden, |world| {
                let walls = places.iter().flat_map(|&at| rules.walls_from(&ware.offer.form.effects, team, at));
                world.check_routes(rules, &walls.collect::<Vec<_>>()).ok()?;
                Some(places.iter().map(|&at| Move::Play(ware.card, at)).collect())
            });
        }
    }
}
