//! Plays the crowd in a general physics engine: the lure and the steering here, and the collisions there.

use glam::Vec2;
use sandtable_sim::{Playtest, rules::MovementRule};

use crate::packed_crowd::{CENTRE, Engine};

/// For the engine to find its contacts and their impulses, which Sandtable has already.
const TICKS_TO_TAKE_OVER: u32 = 120;

pub struct Ball {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub restitution: f32,
    /// Nothing for one that is pinned.
    pub mass: Option<f32>,
}

/// Balls that neither spin nor sleep, with no friction, gravity or continuous collision, on one thread.
/// The rest is the engine's default, which is four substeps in both.
pub trait Physics {
    type Handle: Copy;

    fn new(dt: f32) -> Self;
    fn add(&mut self, ball: &Ball) -> Self::Handle;
    fn position(&self, ball: Self::Handle) -> Vec2;
    /// `steer` is given the position and the velocity, and gives the new velocity.
    fn steer(&mut self, ball: Self::Handle, steer: impl FnOnce(Vec2, Vec2) -> Vec2);
    fn step(&mut self);
}

pub struct Peer<P: Physics> {
    physics: P,
    /// Each ball, its radius and how it moves.
    balls: Vec<(P::Handle, f32, Option<MovementRule>)>,
    /// From the centre of the field, as all places here are.
    lure: Vec2,
    lures_turn: Vec2,
}

impl<P: Physics> Peer<P> {
    pub fn taking_over(crowd: &Playtest) -> Self {
        let (units, rules) = (crowd.world().units(), crowd.rules());
        let mut peer = Self { physics: P::new(rules.dt), balls: Vec::new(), lure: Vec2::ZERO, lures_turn: Vec2::X };
        for row in 0..units.len() {
            let (kind, position, velocity) =
                (&rules.units[units.kind[row]], units.position[row] - CENTRE, units.velocity[row]);
            let Some(body) = kind.body else {
                let angle = velocity.length() * rules.dt / position.length();
                (peer.lure, peer.lures_turn) = (position, Vec2::from_angle(angle));
                continue;
            };
            let mass = (!kind.is_pinned()).then(|| body.inverse_mass.recip());
            let ball = Ball { position, velocity, radius: kind.radius, restitution: body.restitution, mass };
            peer.balls.push((peer.physics.add(&ball), kind.radius, kind.movement));
        }
        (0..TICKS_TO_TAKE_OVER).for_each(|_| peer.tick());
        peer
    }
}

impl<P: Physics> Engine for Peer<P> {
    fn tick(&mut self) {
        for &(ball, _, movement) in &self.balls {
            if let Some(MovementRule { speed, speed_change: Some(change), .. }) = movement {
                self.physics.steer(ball, |at, velocity| {
                    (velocity + (self.lure - at).normalize_or_zero() * change).clamp_length_max(speed)
                });
            }
        }
        self.physics.step();
        self.lure = self.lures_turn.rotate(self.lure);
    }

    fn circles(&self) -> Vec<(Vec2, f32)> {
        self.balls.iter().map(|&(ball, radius, _)| (CENTRE + self.physics.position(ball), radius)).collect()
    }
}
