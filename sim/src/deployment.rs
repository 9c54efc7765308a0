//! Playing a card: its form, its price, where it may land, and its wait.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::defs::Placement;

use crate::{
    Author, CardKind, Event, Refusal, Rules, Team, Ticks, UnitKind, World,
    effects::Cast,
    rules::{Form, LaterRule, Price, Purpose},
    world::{Lineage, Pending},
};

/// What playing a card would come to now.
#[derive(Clone, Copy, Debug)]
pub struct Offer<'a> {
    pub form: &'a Form,
    pub placement: Placement,
    pub price: Price,
    level: u8,
    /// The card and form that a mirror would repeat after this.
    repeatable: (CardKind, usize),
}

impl World {
    /// A variant is chosen by what the team holds before it pays.
    pub fn offer<'a>(&self, rules: &'a Rules, team: Team, card: CardKind) -> Result<Offer<'a>, Refusal> {
        let stock = rules.cards[card].resource.and_then(|resource| self.team(team).stock(resource));
        self.offer_given(rules, team, card, |needs| needs == 0.0 || stock.is_some_and(|stock| stock.covers(needs)))
    }

    fn offer_given<'a>(
        &self,
        rules: &'a Rules,
        team: Team,
        card: CardKind,
        holds: impl Fn(f64) -> bool,
    ) -> Result<Offer<'a>, Refusal> {
        let (rule, level) = (&rules.cards[card], rules.teams[team].level);
        let own = rule.forms.iter().position(|form| holds(form.needs)).unwrap_or(rule.forms.len() - 1);
        let (played, index) = if rule.mirror.is_some() {
            self.team(team).last_played.ok_or(Refusal::NothingToRepeat)?
        } else {
            (card, own)
        };
        let forms = &rules.cards[played].forms;
        let form = &forms[index.min(forms.len() - 1)];
        let cost = |resource| {
            if rule.mirror.is_some() {
                (form.cost + rule.forms[own].cost).min(rules.resources[resource].cap)
            } else {
                form.cost
            }
        };
        Ok(Offer {
            form,
            placement: rules.cards[played].placement,
            price: rule.resource.map(|resource| (resource, cost(resource))),
            level: level.saturating_add(rules.cards[played].extra_levels).saturating_add(rule.mirror.unwrap_or(0)),
            repeatable: (played, index),
        })
    }

    /// Where the card would land if it were played at `at`, whatever it costs.
    pub fn landing_place(&self, rules: &Rules, team: Team, offer: &Offer, at: Vec2) -> Result<Vec2, Refusal> {
        if !rules.terrain.contains(at) {
            return Err(Refusal::OffMap);
        }
        let reach = (offer.form.footprint - 0.001).max(0.0);
        match offer.placement {
            Placement::Anywhere => Ok(at),
            Placement::BuildableCell => {
                self.check_ground(rules, team, offer.placement, at).and_then(|()| self.free_cell(rules, at))
            }
            placement if reach == 0.0 => self.check_ground(rules, team, placement, at).map(|()| at),
            placement => {
                let square =
                    [-reach, 0.0, reach].into_iter().flat_map(|y| [-reach, 0.0, reach].map(|x| at + Vec2::new(x, y)));
                square.into_iter().try_for_each(|point| self.check_ground(rules, team, placement, point)).map(|()| at)
            }
        }
    }

    fn check_ground(&self, rules: &Rules, team: Team, placement: Placement, at: Vec2) -> Result<(), Refusal> {
        let (mut has_a_side, mut is_on_it) = (false, false);
        for region in &rules.regions {
            match region.purpose {
                Purpose::Deploy { team: owner, once_fallen } if owner == team => {
                    has_a_side = true;
                    is_on_it |= at.clamp(region.area.low, region.area.high) == at
                        && once_fallen.is_none_or(|unit| self.has_fallen(unit));
                }
                Purpose::Closed { while_standing }
                    if at.cmpgt(region.area.low).all()
                        && region.area.contains(at)
                        && while_standing.is_none_or(|unit| !self.has_fallen(unit)) =>
                {
                    return Err(Refusal::Closed);
                }
                _ => {}
            }
        }
        match () {
            () if !rules.terrain.contains(at) => Err(Refusal::OffMap),
            () if rules.terrain.ground_at(at).solid => Err(Refusal::Solid),
            () if self.terrain().ground_at(at).solid => Err(Refusal::Occupied),
            () if placement == Placement::OwnSide && has_a_side && !is_on_it => Err(Refusal::OutsideDeployArea),
            () => Ok(()),
        }
    }

    fn free_cell(&self, rules: &Rules, at: Vec2) -> Result<Vec2, Refusal> {
        let centre = at.floor() + 0.5;
        let covers = |kind: UnitKind, at: Vec2| {
            rules.units[kind].is_pinned() && at.distance(centre) < rules.units[kind].radius.max(0.5)
        };
        let is_taken = || {
            (0..self.units.len())
                .any(|row| covers(self.units.kind[row], self.units.position[row]) && self.units.is_alive(row))
                || self.arrivals.iter().any(|arrival| covers(arrival.kind, arrival.at))
                || self.pending.iter().any(|pending| pending.card.is_some() && pending.at() == centre)
        };
        match () {
            () if !rules.terrain.ground_at(at).buildable => Err(Refusal::NotBuildable),
            () if is_taken() => Err(Refusal::Occupied),
            () => Ok(centre),
        }
    }

    /// Where the card would land, if the team may play it now.
    pub fn check_play(&self, rules: &Rules, team: Team, card: CardKind, at: Vec2) -> Result<Vec2, Refusal> {
        let (state, offer) = (self.team(team), self.offer(rules, team, card)?);
        let at = self.landing_place(rules, team, &offer, at)?;
        if !state.is_out && !state.hand().contains(&card) {
            return Err(Refusal::NotInHand);
        }
        state.check_payment(rules, offer.price)?;
        self.check_routes_after(rules, team, &offer, at)
    }

    /// Gives `at` back, unless playing there would close a route. That can take a search, so it is checked last.
    pub(crate) fn check_routes_after(
        &self,
        rules: &Rules,
        team: Team,
        offer: &Offer,
        at: Vec2,
    ) -> Result<Vec2, Refusal> {
        self.check_routes(rules, &rules.walls_from(&offer.form.effects, team, at).collect::<Vec<_>>()).map(|()| at)
    }

    /// A free play has the card's first form, as if the team held any amount.
    pub(crate) fn play(
        &mut self,
        rules: &Rules,
        team: Team,
        card: CardKind,
        at: Vec2,
        free: bool,
    ) -> Result<(), Refusal> {
        let offer = if free { self.offer_given(rules, team, card, |_| true) } else { self.offer(rules, team, card) }?;
        let at = if free {
            self.check_routes_after(rules, team, &offer, self.landing_place(rules, team, &offer, at)?)
        } else {
            self.check_play(rules, team, card, at)
        }?;
        let state = &mut self.teams[team.index()];
        state.last_played = Some(offer.repeatable);
        if !free {
            state.pay(offer.price);
            state.cycle(card);
        }
        self.events.push(Event::Play { team, card, at });
        self.pending.push(Pending {
            rule: Arc::new(LaterRule {
                first: 0.0,
                interval: 0.0,
                times: 1,
                effects: offer.form.effects.clone(),
                glow: None,
            }),
            card: Some(card),
            cast: Cast {
                author: Some(Author::Card(card)),
                ..Cast::new(rules, team, Lineage::at_level(offer.level), None, at)
            },
            since: self.tick,
            runs: 0,
            // What is made in one tick enters in the next, so this is a tick short of the delay.
            due: self.tick + (rules.card_delay - Ticks(1)),
        });
        self.update_maze(rules);
        Ok(())
    }
}
