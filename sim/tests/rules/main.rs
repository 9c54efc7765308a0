//! The rules of a match, as a designer would state them.

mod abilities;
mod arena;
mod audits;
mod bounces;
mod bounties;
mod cards;
mod chaos;
mod circuits;
mod collisions;
mod combat;
mod crowds;
mod deaths;
mod deployment;
mod determinism;
mod embedding;
mod endings;
mod fights;
mod formations;
mod graph;
mod heroes;
mod history;
mod logic;
mod mazes;
mod motions;
mod newcomers;
mod oracle;
mod patrols;
mod placement;
mod routes;
mod scenario;
mod shots;
mod siege;
mod spawners;
mod statuses;
mod tower_defense;
mod transformation;
mod tuning;
mod turrets;
mod upgrades;
mod waves;
mod weapons;

#[path = "../../../tests/seeded.rs"]
mod seeded;

use seeded::seeded;

#[track_caller]
fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
