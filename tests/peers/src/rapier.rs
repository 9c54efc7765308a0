//! Rapier.

use glam::Vec2;
use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector,
};

use crate::peer::{Ball, Physics};

pub struct Rapier(PhysicsWorld);

/// Rapier may be built on another version of `glam`.
fn theirs(vector: Vec2) -> Vector {
    vector.to_array().into()
}

fn ours(vector: Vector) -> Vec2 {
    vector.to_array().into()
}

impl Physics for Rapier {
    type Handle = RigidBodyHandle;

    fn new(dt: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::ZERO;
        (world.integration_parameters.dt, world.integration_parameters.max_ccd_substeps) = (dt, 0);
        Self(world)
    }

    fn add(&mut self, ball: &Ball) -> Self::Handle {
        let body = match ball.mass {
            Some(_) => RigidBodyBuilder::dynamic().linvel(theirs(ball.velocity)).lock_rotations().can_sleep(false),
            None => RigidBodyBuilder::fixed(),
        };
        let collider = ColliderBuilder::ball(ball.radius)
            .mass(ball.mass.unwrap_or_default())
            .friction(0.0)
            .restitution(ball.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max);
        self.0.insert(body.translation(theirs(ball.position)), collider).0
    }

    fn position(&self, ball: Self::Handle) -> Vec2 {
        ours(self.0.bodies[ball].translation())
    }

    fn steer(&mut self, ball: Self::Handle, steer: impl FnOnce(Vec2, Vec2) -> Vec2) {
        let body = &mut self.0.bodies[ball];
        body.set_linvel(theirs(steer(ours(body.translation()), ours(body.linvel()))), false);
    }

    fn step(&mut self) {
        self.0.step();
    }
}
