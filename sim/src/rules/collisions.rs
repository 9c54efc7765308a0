//! A level's settings for the contact solver.

use sandtable_content::defs;

use super::Compiler;
use crate::Teams;

#[derive(Clone, Copy, Debug)]
pub struct CollisionRule {
    /// The share of an overlap that one substep removes.
    pub separation: f32,
    pub substeps: u32,
    pub hard_hit_speed: f32,
    /// Whether any kind of unit has restitution.
    pub(crate) has_bouncers: bool,
    /// The teams whose bodies collide with nothing.
    pub passable: Teams,
}

impl Compiler<'_> {
    pub(super) fn collisions(&self, collisions: &defs::Collisions) -> CollisionRule {
        let substeps = collisions.substeps.0;
        let passable = self.level.teams.iter().filter(|(_, team)| team.neutral && !collisions.neutrals_block);
        CollisionRule {
            separation: 1.0 - libm::pow(1.0 - collisions.separation.0, 1.0 / f64::from(substeps)) as f32,
            substeps,
            hard_hit_speed: collisions.hard_hit_speed.0 as f32,
            has_bouncers: (self.project.units.values())
                .any(|unit| unit.body.as_ref().is_some_and(|body| body.restitution.0 > 0.0)),
            passable: passable.map(|(id, _)| self.teams.key(id)).collect(),
        }
    }
}
