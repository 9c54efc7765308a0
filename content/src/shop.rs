//! The towers that mods put on sale.

use crate::{
    Id, Project,
    defs::{Card, Placement, Team},
};

fn is_tower(card: &Card) -> bool {
    card.placement == Placement::BuildableCell
}

#[doc(hidden)]
impl Project {
    /// The towers of mods that join a team's deck, cheapest first.
    ///
    /// They join if the deck is a shop that sells towers, and the team keeps the resource that they cost.
    pub fn joining_shop(&self, team: &Team) -> Vec<&Id> {
        let is_on_sale = |card: &Card| is_tower(card) && (team.hand_size.is_none() || card.always_on_offer);
        let sells_towers = || team.deck.iter().filter_map(|id| self.cards.get(&**id)).any(|card| is_on_sale(card));
        if self.load_order.is_empty() || !sells_towers() {
            return Vec::new();
        }
        let listed: std::collections::BTreeSet<&Id> = team.deck.iter().map(|id| &id.0).collect();
        let can_pay = |card: &Card| card.resource.as_ref().is_none_or(|resource| team.resources.contains(resource));
        let of_mods = self.cards.iter().filter(|(id, _)| !id.owner().is_empty() && !listed.contains(id));
        let mut towers: Vec<_> = of_mods.filter(|(_, card)| is_on_sale(card) && can_pay(card)).collect();
        towers.sort_by(|(_, a), (_, b)| a.cost.0.total_cmp(&b.cost.0));
        towers.into_iter().map(|(id, _)| id).collect()
    }
}
