//! Zones, and the buffs that they give.

use serde_json::{Value, json};

use super::{BUILDING, Converter, Fields, STRUCTURE, TICK, TOWER, TROOP, damage, if_else, knockback, later, rounded};
use crate::{DefKey, Id, Kind};

/// The buffs that crforge turns into statuses. Any other has no lasting effect there.
const LASTING: [&str; 11] = [
    "ZapFreeze",
    "Freeze",
    "Vines_Trap_Snare_Base",
    "IceWizardSlowDown",
    "IceWizardCold",
    "BolaSnare",
    "Rage",
    "VoodooCurse",
    "GoblinCurse",
    "Poison",
    "Earthquake",
];
/// What a zone reads from its buff, and a status does not.
const READ_BY_ZONES: [&str; 8] = [
    "damagePerSecond",
    "crownTowerDamagePerHit",
    "healPerSecond",
    "crownTowerDamagePercent",
    "buildingDamagePercent",
    "hitFrequency",
    "attractPercentage",
    "controlledByParent",
];
/// A pull of this strength moves a unit of mass 1 by a tile a second.
const PULL_UNITS: f64 = 30.0;

fn series(first: f64, interval: f64, times: f64, effects: Vec<Value>) -> Value {
    json!({"later": {"after": rounded(first), "times": (times + 1e-6).floor().max(1.0), "interval": interval, "effects": effects}})
}

/// With `on_towers`, that replaces the damage against towers.
fn damage_or(on_towers: Option<f64>, usual: Option<Value>) -> Option<Value> {
    match on_towers {
        Some(amount) => Some(if_else(
            json!({"target": {"tags": [TOWER]}}),
            Vec::from_iter(damage(amount, &[])),
            Vec::from_iter(usual),
        )),
        None => usual,
    }
}

impl<'a> Converter<'a> {
    fn buff(&self, holder: &Fields<'a>, field: &str) -> Option<(&'a str, Fields<'a>)> {
        let (name, buff) = holder.follow(field, "buffs.json", &self.set.buffs)?;
        buff.skip(&READ_BY_ZONES);
        buff.skip(&[
            "speedMultiplier",
            "hitSpeedMultiplier",
            "spawnSpeedMultiplier",
            "ignoreBuildings",
            "ignorePushback",
        ]);
        Some((name, buff))
    }

    /// Defines the status for the buff that a field names, if that buff lasts.
    pub(super) fn lasting_buff(&mut self, holder: &Fields<'a>, field: &str) -> Option<Id> {
        let (name, buff) = self.buff(holder, field).filter(|(name, _)| LASTING.contains(name))?;
        // 130 means × 1.3, and −30 means × 0.7.
        let factor = |name| {
            buff.given(name)
                .map_or(1.0, |percent| rounded(if percent > 0.0 { percent / 100.0 } else { 1.0 + percent / 100.0 }))
        };
        self.origins.insert(DefKey::new(Kind::Status, Id::from_name(name)), buff.place());
        Some(self.define(Kind::Status, name, |converter| match [factor("speedMultiplier"), factor("hitSpeedMultiplier")] {
            [0.0, 0.0] => json!({"stuns": true}),
            [speed, attack_rate] => {
                let curse = converter.children(&buff, "deathSpawn", 0.0).map(|spawn| json!([{"spawn": spawn}]));
                json!({"speed": speed, "attack_rate": attack_rate, "spawn_rate": factor("spawnSpeedMultiplier"), "on_death": curse})
            }
        }))
    }

    /// The effect that gives a buff for `duration`. crforge counts the tick in which it is given, and we do not.
    pub(super) fn status(&mut self, holder: &Fields<'a>, field: &str, duration: f64) -> Option<Value> {
        let give = json!({"status": {"status": self.lasting_buff(holder, field)?, "duration": rounded((duration - TICK).max(TICK))}});
        let is_curse = self.buff(holder, field)?.1.has("deathSpawn");
        Some(if is_curse {
            if_else(json!({"target": {"except_tags": [BUILDING]}}), vec![give], Vec::new())
        } else {
            give
        })
    }

    /// A zone that is made in this tick, and so first acts in the next.
    pub(super) fn zone(&mut self, zone: &Fields<'a>) -> Vec<Value> {
        let delayed = |effect: Value| if effect.get("area").is_some() { later(TICK, vec![effect]) } else { effect };
        self.zone_at_once(zone).into_iter().map(delayed).collect()
    }

    pub(super) fn zone_at_once(&mut self, zone: &Fields<'a>) -> Vec<Value> {
        let (radius, life) = (zone.number("radius"), zone.number("lifeDuration"));
        zone.skip(&["hitsGround", "hitsAir", "damage"]);
        let mut effects = match zone.object("subAreaEffect") {
            Some(inner) => self.merged_zone(radius, life, &inner),
            None if zone.has("damageTiers") => scanning(zone, radius, life),
            None if zone.has("targetCount") => self.picking(zone, radius),
            None => self.plain_zone(zone, radius, life),
        };
        effects.extend(self.zone_spawns(zone));
        effects
    }

    fn plain_zone(&mut self, zone: &Fields<'a>, radius: f64, life: f64) -> Vec<Value> {
        let (buff, period) = (self.buff(zone, "buff").map(|(_, buff)| buff), zone.given("hitSpeed"));
        let of_buff = |name| buff.as_ref().and_then(|buff| buff.given(name));
        let duration = zone.given("buffDuration").unwrap_or(1.0);
        let mut targets = layers(zone);
        let mut each = Vec::from_iter(self.status(zone, "buff", duration));
        if zone.flag("onlyEnemies") {
            let amount = zone
                .given("damage")
                .unwrap_or((of_buff("damagePerSecond").unwrap_or(0.0) * period.unwrap_or(0.0)).round());
            let on_towers = zone.given("crownTowerDamagePercent").or(of_buff("crownTowerDamagePercent")).unwrap_or(0.0);
            let usual =
                damage(amount, &[(BUILDING, of_buff("buildingDamagePercent").unwrap_or(0.0)), (TOWER, on_towers)]);
            each.extend(
                damage_or(of_buff("crownTowerDamagePerHit"), usual)
                    .into_iter()
                    .chain(knockback(zone.number("pushback"))),
            );
            each.extend(of_buff("attractPercentage").map(|pull| json!({"pull": {"distance": rounded(pull / PULL_UNITS * period.unwrap_or(TICK)), "by_mass": true}})));
        } else {
            targets["side"] = "friends".into();
            let for_troops = of_buff("healPerSecond")
                .map(|rate| json!({"heal": {"amount": (rate * duration).round()}}))
                .or(zone.flag("clone").then(|| json!("clone")));
            if let Some(effect) = for_troops {
                (targets["tags"], each) = (json!([TROOP]), vec![effect]);
            }
        }
        let ends_with_the_zone = zone.flag("capBuffTimeToAreaEffectTime") | zone.flag("controlsBuff");
        if radius == 0.0 || each.is_empty() || !(zone.flag("hitsGround") || zone.flag("hitsAir")) {
            return Vec::new();
        }
        let ending = self.lasting_buff(zone, "buff").filter(|_| ends_with_the_zone).map(|status| {
            // Wider than the zone, to catch those who have just walked out.
            later(life, vec![json!({"area": {"radius": radius + 2.0, "targets": targets, "effects": [{"cure": {"status": status}}], "color": "#00000000"}})])
        });
        let main = match period {
            Some(period) if zone.flag("hitBiggestTargets") => {
                let mark = self.helper_status("already_struck", json!({"color": "#00000000"}));
                each.push(json!({"status": {"status": mark, "duration": life}}));
                series(period, period, life / period, vec![strongest(radius, targets, &mark, each)])
            }
            Some(period) => {
                json!({"zone": {"radius": radius, "duration": life, "interval": period, "targets": targets, "effects": each}})
            }
            None => json!({"area": {"radius": radius, "targets": targets, "effects": each}}),
        };
        std::iter::once(main).chain(ending).collect()
    }

    /// A zone whose `subAreaEffect` says what it does.
    fn merged_zone(&mut self, radius: f64, life: f64, inner: &Fields<'a>) -> Vec<Value> {
        inner.skip(&["radius", "lifeDuration", "hitSpeed"]);
        let entries = inner.objects("buffs");
        entries.iter().for_each(|entry| entry.skip(&["buffDuration"]));
        let harmful = entries
            .iter()
            .filter_map(|entry| self.buff(entry, "buff"))
            .find(|(_, buff)| buff.has("damagePerSecond"))
            .map(|(_, buff)| buff);
        let period = harmful.as_ref().and_then(|buff| buff.given("hitFrequency")).unwrap_or(1.0);
        let mut each: Vec<Value> =
            entries.iter().filter_map(|entry| self.status(entry, "buff", period * 1.5)).collect();
        each.extend(harmful.and_then(|buff| periodic_damage(&buff, period)));
        vec![
            json!({"zone": {"radius": radius, "duration": life, "interval": period, "targets": layers(inner), "effects": each}}),
        ]
    }

    /// A zone that seizes the strongest few, one after another.
    fn picking(&mut self, zone: &Fields<'a>, radius: f64) -> Vec<Value> {
        let (Some(status), Some((_, buff))) = (self.lasting_buff(zone, "buff"), self.buff(zone, "buff")) else {
            return Vec::new();
        };
        let (duration, period) = (zone.number("buffDuration"), buff.given("hitFrequency").unwrap_or(1.0));
        let mut each = Vec::from_iter(self.status(zone, "buff", duration));
        each.push(series(period, period, duration / period, Vec::from_iter(periodic_damage(&buff, period))));
        if zone.flag("airToGround") {
            let grounded = self.helper_status("grounded", json!({"grounds": true}));
            each.push(json!({"status": {"status": grounded, "duration": zone.number("airToGroundDuration")}}));
        }
        let pick = strongest(radius, json!({"except_tags": [STRUCTURE]}), &status, each);
        let delays = zone.numbers("targetDelays").into_iter().take(zone.number("targetCount") as usize);
        delays.map(|delay| later(zone.number("initialDelay") + delay, vec![pick.clone()])).collect()
    }

    fn zone_spawns(&mut self, zone: &Fields<'a>) -> Vec<Value> {
        let Some(schedule) = zone.object("spawn") else { return Vec::new() };
        let mut spawns = Vec::new();
        if let Some(child) = self.children(&schedule, "spawnCharacter", 0.0) {
            for entry in schedule.objects("spawnSequence") {
                let mut spawn = child.clone();
                (spawn["offsets"], spawn["orientation"]) = (json!(super::relative(&entry)), "mirrored".into());
                spawns.push(later(entry.number("spawnDelay"), vec![json!({"spawn": spawn})]));
            }
        }
        let dropped = zone.object("projectileSpawn").and_then(|entry| self.children(&entry, "spawnCharacter", 0.0));
        spawns.extend(dropped.map(|spawn| later(schedule.number("spawnInitialDelay"), vec![json!({"spawn": spawn})])));
        spawns
    }
}

fn layers(zone: &Fields) -> Value {
    let spared = zone.flag("ignoreBuildings").then_some([STRUCTURE]);
    json!({"ground": zone.flag("hitsGround"), "air": zone.flag("hitsAir"), "hidden": zone.flag("affectsHidden"), "except_tags": spared})
}

/// An area that touches only the strongest unit that lacks `mark`.
fn strongest(radius: f64, mut targets: Value, mark: &Id, effects: Vec<Value>) -> Value {
    targets["except_status"] = json!(mark);
    json!({"area": {"radius": radius, "targets": targets, "only": {"count": 1, "pick": "strongest"}, "effects": effects}})
}

fn periodic_damage(buff: &Fields, period: f64) -> Option<Value> {
    damage_or(buff.given("crownTowerDamagePerHit"), damage(rounded(buff.number("damagePerSecond") * period), &[]))
}

/// A zone that hits harder the fewer it finds.
fn scanning(zone: &Fields, radius: f64, life: f64) -> Vec<Value> {
    let tiers = zone.objects("damageTiers").into_iter().rev().fold(Vec::new(), |otherwise, tier| {
        let area = super::splash(radius, Vec::from_iter(periodic_damage(&tier, tier.number("hitFrequency"))));
        match tier.given("maxTargets") {
            Some(most) => vec![if_else(json!({"few_around": {"radius": radius, "at_most": most}}), area, otherwise)],
            None => area,
        }
    });
    let (first, period) = (zone.number("firstHitDelay"), zone.given("hitFrequency").unwrap_or(1.0));
    vec![series(first, period, ((life - first) / period).ceil(), tiers)]
}
