//! Carries a match over from one set of rules to the next, for live tuning.

use std::sync::Arc;

use crate::{Rules, World};

impl World {
    /// Units keep their share of health and shield, and their parts keep their timers.
    pub(crate) fn adopt(&mut self, old: &Rules, new: &Rules) {
        let units = &mut self.units;
        let mut old_parts = std::mem::take(&mut self.parts).reversed();
        for row in 0..units.len() {
            let [before, after] =
                [old, new].map(|rules| units.lineage[row].vitals(rules, &rules.units[units.kind[row]]));
            for (amount, before, after) in
                [(&mut units.health[row], before[0], after[0]), (&mut units.shield[row], before[1], after[1])]
            {
                if before != after {
                    *amount = if before > 0.0 { *amount / before * after } else { after };
                }
            }
            (units.full_health[row], units.radius[row]) = (after[0], new.units[units.kind[row]].radius);
            units.upgrades[row] = units.upgrades[row].min(new.units[units.kind[row]].tiers.len() as u8 - 1);
            self.parts.fit(&mut old_parts, units, new, row);
        }
        (self.scratch.is_unmodified, self.scratch.mazes) = Default::default();
        self.fit_logic(new);
        if !Arc::ptr_eq(&old.terrain, &new.terrain) || old.exits != new.exits || old.has_blockers != new.has_blockers {
            // Fitting the logic may have kept a maze of the old terrain.
            self.scratch.mazes = Default::default();
            self.rebuild_maze(new);
        }
        self.update_maze(new);
        self.assign_patrols(new);
        if let Some((graph, rule)) = self.graph.as_mut().zip(new.graph.as_ref()) {
            graph.adopt(new, rule);
        }
        for (team, state) in new.teams.keys().zip(&mut self.teams) {
            state.open_stocks(new, team);
            let (before, after) = (&old.teams[team], &new.teams[team]);
            let has_moved =
                |&card: &crate::CardKind| old.cards[card].always_on_offer != new.cards[card].always_on_offer;
            if (&before.deck, before.hand_size) != (&after.deck, after.hand_size) || after.deck.iter().any(has_moved) {
                state.deal(new, team);
            }
        }
        if old.ends != new.ends {
            self.ends_armed = vec![false; new.ends.len()];
        }
    }
}
