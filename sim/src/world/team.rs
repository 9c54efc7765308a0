//! What each team holds: its resources and its cards.

use rand::seq::SliceRandom;
use rand_pcg::Pcg32;
use serde::Serialize;

use crate::{CardKind, Refusal, ResourceKind, Rules, Steering, Team, bot::BotState, rules::Price};

/// Regeneration adds up rounding errors, which must not delay a card by a tick.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Stock {
    pub resource: ResourceKind,
    pub held: f64,
    /// Paid for cards and upgrades so far.
    pub spent: f64,
    /// Gained past the cap so far.
    pub wasted: f64,
}

impl Stock {
    pub fn covers(&self, amount: f64) -> bool {
        self.held + TOLERANCE >= amount
    }

    /// What is held, rounded down.
    pub fn whole(&self) -> f64 {
        (self.held + TOLERANCE).floor()
    }

    pub fn is_empty(&self) -> bool {
        self.held < TOLERANCE
    }

    pub(crate) fn add(&mut self, amount: f64, cap: f64) {
        let total = self.held + amount;
        self.wasted += (total - cap).min(amount).max(0.0);
        self.held = total.clamp(0.0, cap);
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct TeamState {
    pub stocks: Vec<Stock>,
    /// The cards that are always on offer, the rest of the hand, then the cards that wait to be dealt.
    cards: Vec<CardKind>,
    shop_size: usize,
    hand_size: usize,
    /// It has lost.
    pub is_out: bool,
    /// The last card that was not a mirror, and which of its forms it had.
    pub(crate) last_played: Option<(CardKind, usize)>,
    /// Where its heroes are told to go.
    pub steering: Steering,
    pub(crate) bot: BotState,
    shuffler: Pcg32,
}

impl TeamState {
    pub(crate) fn new(rules: &Rules, team: Team, stream: impl Fn(&str) -> Pcg32) -> Self {
        let mut state = Self {
            stocks: Vec::new(),
            cards: Vec::new(),
            shop_size: 0,
            hand_size: 0,
            is_out: false,
            last_played: None,
            steering: Steering::STILL,
            bot: BotState::new(stream("bot")),
            shuffler: stream("deck"),
        };
        state.open_stocks(rules, team);
        state.deal(rules, team);
        state
    }

    /// Gives the team a stock of each of its resources, keeping those that it has.
    pub(crate) fn open_stocks(&mut self, rules: &Rules, team: Team) {
        let fresh = |resource| Stock { resource, held: rules.resources[resource].start, spent: 0.0, wasted: 0.0 };
        self.stocks = rules.teams[team]
            .resources
            .iter()
            .map(|&resource| self.stock(resource).copied().unwrap_or_else(|| fresh(resource)))
            .collect();
    }

    pub(crate) fn deal(&mut self, rules: &Rules, team: Team) {
        let rule = &rules.teams[team];
        self.cards.clone_from(&rule.deck);
        (self.shop_size, self.hand_size) = (self.cards.len(), self.cards.len());
        if let Some(dealt) = rule.hand_size {
            self.cards.sort_by_key(|&card| !rules.cards[card].always_on_offer);
            self.shop_size = self.cards.partition_point(|&card| rules.cards[card].always_on_offer);
            self.hand_size = (self.shop_size + dealt).min(self.cards.len());
            self.cards[self.shop_size..].shuffle(&mut self.shuffler);
            // A mirror needs a card to repeat, so it is neither in the first hand nor the first card drawn.
            let is_mirror = |card: CardKind| rules.cards[card].mirror.is_some();
            for early in self.shop_size..self.cards.len().min(self.hand_size + 1) {
                if is_mirror(self.cards[early])
                    && let Some(late) =
                        (self.hand_size + 1..self.cards.len()).find(|&late| !is_mirror(self.cards[late]))
                {
                    self.cards.swap(early, late);
                }
            }
        }
    }

    pub fn hand(&self) -> &[CardKind] {
        &self.cards[..self.hand_size]
    }

    pub fn next_card(&self) -> Option<CardKind> {
        self.cards.get(self.hand_size).copied()
    }

    /// Sends a card of the hand to the back of the deck, and deals the next into its place.
    pub(crate) fn cycle(&mut self, card: CardKind) {
        let slot = (self.shop_size..self.hand_size).find(|&slot| self.cards[slot] == card);
        if let (Some(slot), Some(next)) = (slot, self.next_card()) {
            self.cards[slot] = next;
            self.cards.remove(self.hand_size);
            self.cards.push(card);
        }
    }

    pub fn stock(&self, resource: ResourceKind) -> Option<&Stock> {
        self.stocks.iter().find(|stock| stock.resource == resource)
    }

    pub(crate) fn stock_mut(&mut self, resource: ResourceKind) -> Option<&mut Stock> {
        self.stocks.iter_mut().find(|stock| stock.resource == resource)
    }

    /// Refuses a team that is out, or that cannot pay.
    pub(crate) fn check_payment(&self, rules: &Rules, price: Price) -> Result<(), Refusal> {
        match price {
            _ if self.is_out => Err(Refusal::TeamOut),
            Some((resource, _)) if !self.can_pay(price) => {
                Err(Refusal::TooExpensive(rules.resources.id(resource).clone()))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn pay(&mut self, price: Price) {
        if let Some((stock, cost)) = price.and_then(|(resource, cost)| Some((self.stock_mut(resource)?, cost))) {
            stock.held = (stock.held - cost).max(0.0);
            stock.spent += cost;
        }
    }

    pub fn can_pay(&self, price: Price) -> bool {
        price.is_none_or(|(resource, amount)| {
            amount == 0.0 || self.stock(resource).is_some_and(|stock| stock.covers(amount))
        })
    }

    pub fn is_played_by_bot(&self) -> bool {
        self.bot.enabled
    }
}
