//! Box2D, through its C interface so that no wrapper slows it.
//!
//! Every call is safe for one reason: it is given only ids of this world, which lives until `drop`.

use boxdd_sys::ffi;
use glam::Vec2;

use crate::peer::{Ball, Physics};

const SUBSTEPS: i32 = 4;

pub struct Box2d {
    world: ffi::b2WorldId,
    dt: f32,
}

fn theirs(Vec2 { x, y }: Vec2) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}

fn ours(ffi::b2Vec2 { x, y }: ffi::b2Vec2) -> Vec2 {
    Vec2 { x, y }
}

impl Physics for Box2d {
    type Handle = ffi::b2BodyId;

    fn new(dt: f32) -> Self {
        let settings = ffi::b2WorldDef {
            gravity: theirs(Vec2::ZERO),
            enableSleep: false,
            enableContinuous: false,
            workerCount: 1,
            ..unsafe { ffi::b2DefaultWorldDef() }
        };
        Self { world: unsafe { ffi::b2CreateWorld(&settings) }, dt }
    }

    fn add(&mut self, ball: &Ball) -> Self::Handle {
        let (mut body, mut shape) = unsafe { (ffi::b2DefaultBodyDef(), ffi::b2DefaultShapeDef()) };
        (body.position, body.linearVelocity) = (theirs(ball.position), theirs(ball.velocity));
        body.motionLocks.angularZ = true;
        (shape.material.friction, shape.material.restitution) = (0.0, ball.restitution);
        if let Some(mass) = ball.mass {
            body.type_ = ffi::b2BodyType_b2_dynamicBody;
            shape.density = mass / (std::f32::consts::PI * ball.radius.powi(2));
        }
        let circle = ffi::b2Circle { center: theirs(Vec2::ZERO), radius: ball.radius };
        let handle = unsafe { ffi::b2CreateBody(self.world, &body) };
        unsafe { ffi::b2CreateCircleShape(handle, &shape, &circle) };
        handle
    }

    fn position(&self, ball: Self::Handle) -> Vec2 {
        ours(unsafe { ffi::b2Body_GetPosition(ball) })
    }

    fn steer(&mut self, ball: Self::Handle, steer: impl FnOnce(Vec2, Vec2) -> Vec2) {
        let velocity = steer(self.position(ball), ours(unsafe { ffi::b2Body_GetLinearVelocity(ball) }));
        unsafe { ffi::b2Body_SetLinearVelocity(ball, theirs(velocity)) }
    }

    fn step(&mut self) {
        unsafe { ffi::b2World_Step(self.world, self.dt, SUBSTEPS) }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { ffi::b2DestroyWorld(self.world) }
    }
}
