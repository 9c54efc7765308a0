//! Cards and their forms.

use std::sync::Arc;

use sandtable_content::defs::{self, Placement};

use super::{Compiler, Effect, Effects, SpawnRule};
use crate::{ResourceKind, Ticks};

#[derive(Clone, Debug)]
pub struct CardRule {
    /// Nothing for a free card.
    pub resource: Option<ResourceKind>,
    pub placement: Placement,
    /// The variants, then the card's own form, which needs nothing.
    pub forms: Vec<Form>,
    /// The levels that a mirror adds.
    pub mirror: Option<u8>,
    /// The levels that its rarity adds.
    pub extra_levels: u8,
    pub always_on_offer: bool,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub needs: f64,
    pub cost: f64,
    pub effects: Effects,
    /// The radius of the largest pinned unit that it puts down, all of which must fit.
    pub footprint: f32,
}

impl Compiler<'_> {
    pub(super) fn card(&self, card: &defs::Card) -> CardRule {
        let variants = card
            .variants
            .iter()
            .map(|variant| self.form(card, variant.needs.0, variant.cost.unwrap_or(card.cost).0, &variant.effects));
        CardRule {
            resource: card.resource.as_ref().map(|resource| self.resources.key(resource)),
            placement: card.placement,
            forms: variants.chain([self.form(card, 0.0, card.cost.0, &card.effects)]).collect(),
            mirror: card.mirror.as_ref().map(|mirror| mirror.extra_levels.0 as u8),
            extra_levels: card.rarity.as_ref().map_or(0, |id| self.project.rarities[&**id].extra_levels.0 as u8),
            always_on_offer: card.always_on_offer,
        }
    }

    fn form(&self, card: &defs::Card, needs: f64, cost: f64, effects: &[defs::Effect]) -> Form {
        let stagger = self.ticks(card.stagger.unwrap_or(self.level.deployment.stagger));
        let (mut troops, mut footprint) = (0u32, 0.0f32);
        // Whatever comes with a digger waits for it.
        let is_spawn = |effect: &&defs::Effect| matches!(effect, defs::Effect::Spawn(_));
        let digs = matches!(effects.iter().find(is_spawn), Some(defs::Effect::Spawn(spawn)) if spawn.tunnel.is_some());
        let (effects, later): (Vec<_>, Vec<_>) = effects.iter().partition(|effect| !digs || is_spawn(effect));
        let mut on_surfacing = digs.then(|| later.into_iter().map(|effect| self.effect(effect)).collect());
        let compile = |effect: &defs::Effect| {
            let defs::Effect::Spawn(spawn) = effect else { return self.effect(effect) };
            let unit = &self.project.units[&*spawn.unit];
            let mut rule =
                SpawnRule { deploy_time: spawn.deploy_time.map(|time| self.ticks(time)), ..self.spawn(spawn) };
            rule.on_surfacing = on_surfacing.take();
            if unit.movement.is_some() {
                // The troops of all its spawns form one queue.
                (rule.delay, rule.stagger) = (rule.delay + Ticks(stagger.0.saturating_mul(troops)), stagger);
                troops = troops.saturating_add(spawn.count.0);
            } else if unit.body.as_ref().is_some_and(|body| body.pinned) {
                footprint = footprint.max(unit.radius.0 as f32);
            }
            Effect::Spawn(Arc::new(rule))
        };
        let effects = effects.into_iter().map(compile).collect();
        Form { needs, cost: if card.resource.is_some() { cost } else { 0.0 }, effects, footprint }
    }
}
