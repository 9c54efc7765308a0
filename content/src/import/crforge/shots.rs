//! Projectiles.

use serde_json::{Value, json};

use super::{Converter, Fields, TOWER, damage, knockback, rounded, splash};

const DEFAULT_SHOT_SPEED: f64 = 15.0;
const PELLET_DEGREES: f64 = 10.0;
const PELLET_HEAD_START: f64 = 0.65;
const FAN_DEGREES: f64 = 15.0;
const CHILDREN_RADIUS: f64 = 0.577;
const MAX_DEPTH: u32 = 8;

/// How a projectile is set off.
pub(super) struct Launch {
    pub origin: &'static str,
    /// A unit's attack carries the unit's damage, not the projectile's.
    pub blow: Option<Vec<Value>>,
    /// Rides on the shot unless that has a status of its own.
    pub status: Option<Value>,
    pub radius: Option<f64>,
    pub pellets: f64,
    pub is_aimed_at_a_unit: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self { origin: "source", blow: None, status: None, radius: None, pellets: 0.0, is_aimed_at_a_unit: false }
    }
}

/// What a ranged unit fires that has no projectile of its own.
pub(super) fn default_shot(effects: Vec<Value>) -> Value {
    json!({"projectile": {"speed": DEFAULT_SHOT_SPEED, "flight": {"homing": {"fizzles": true}}, "effects": effects}})
}

impl<'a> Converter<'a> {
    /// The projectile that a field names.
    pub(super) fn projectile(&mut self, holder: &Fields<'a>, field: &str, launch: Launch) -> Option<Value> {
        let (_, shot) = holder.follow(field, "projectiles.json", &self.set.projectiles)?;
        if self.depth == MAX_DEPTH {
            shot.mistake("projectiles lead to each other without end");
            return None;
        }
        self.depth += 1;
        let own_blow =
            Vec::from_iter(damage(shot.number("damage"), &[(TOWER, shot.number("crownTowerDamagePercent"))]));
        let status = self.status(&shot, "targetBuff", shot.number("buffDuration")).or(launch.status.clone());
        let hit: Vec<Value> = launch
            .blow
            .clone()
            .unwrap_or(own_blow)
            .into_iter()
            .chain(status)
            .chain(knockback(shot.thousandths("pushback")))
            .collect();
        let is_homing = (!shot.has("homing") || shot.flag("homing")) && launch.is_aimed_at_a_unit;
        let (flight, effects) = if !is_homing && shot.number("projectileRange") >= 1.0 {
            (json!({"straight": self.straight(&shot, &launch)}), hit)
        } else {
            let radius = launch.radius.unwrap_or(shot.number("radius"));
            let flight = if is_homing {
                json!({"homing": {"fizzles": true}})
            } else {
                json!({"aimed": {"never_misses": radius == 0.0 && launch.is_aimed_at_a_unit}})
            };
            (flight, self.impact(&shot, radius, hit))
        };
        shot.skip(&["aoeToAir", "aoeToGround", "minDistance", "scatter", "pingpong", "spawnRadius", "radius"]);
        self.depth -= 1;
        Some(
            json!({"projectile": {"speed": rounded(shot.speed("speed")), "flight": flight, "effects": effects, "origin": launch.origin}}),
        )
    }

    fn straight(&mut self, shot: &Fields<'a>, launch: &Launch) -> Value {
        let is_scatter = launch.pellets > 1.0 && shot.has("scatter");
        let (count, spread) = if is_scatter {
            (launch.pellets, PELLET_DEGREES)
        } else {
            (shot.given("spawnCount").unwrap_or(1.0), FAN_DEGREES)
        };
        let reach = shot.given("projectileRadius").filter(|_| count == 1.0).unwrap_or(shot.number("radius"));
        json!({
            "range": shot.number("projectileRange"),
            "radius": reach,
            "targets": {"air": shot.flag("aoeToAir"), "ground": shot.flag("aoeToGround")},
            "hits": shot.flag("checkCollisions").then_some(1),
            "returns": shot.flag("pingpong"),
            "count": count,
            "spread": (count > 1.0).then_some(spread),
            // One shot of crforge's fans always flies dead ahead.
            "turn": if count % 2.0 == 0.0 { spread / 2.0 } else { 0.0 },
            "head_start": is_scatter.then_some(PELLET_HEAD_START),
            "harmless_for": shot.given("minDistance").filter(|_| launch.origin == "point" && count == 1.0),
            "at_end": Vec::from_iter(self.released(shot)),
        })
    }

    fn impact(&mut self, shot: &Fields<'a>, radius: f64, hit: Vec<Value>) -> Vec<Value> {
        let mut effects = splash(radius, hit.clone());
        if let Some(count) = shot.given("chainedHitCount") {
            let mut copy = default_shot(hit);
            copy["projectile"]["speed"] = rounded(shot.speed("speed")).into();
            effects.push(json!({"area": {"radius": shot.number("chainedHitRadius"), "only": {"count": count - 1.0}, "effects": [copy]}}));
        }
        effects.extend(self.projectile(shot, "spawnProjectile", Launch { origin: "point", ..Launch::default() }));
        effects.extend(shot.object("spawnAreaEffect").into_iter().flat_map(|zone| self.zone(&zone)));
        effects.extend(self.released(shot));
        effects
    }

    fn released(&mut self, shot: &Fields<'a>) -> Option<Value> {
        let mut spawn = self.children(&shot.object("spawn")?, "spawnCharacter", CHILDREN_RADIUS)?;
        spawn["avoids_buildings"] = true.into();
        Some(json!({"spawn": spawn}))
    }
}
