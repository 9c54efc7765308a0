//! Units, with their spawners and deaths.

use serde_json::{Value, json};

use super::{
    BUILDING, Converter, ELIXIR, Fields, STRUCTURE, TROOP, arena::RIVER, damage, knockback, relative, rounded,
    shots::Launch, splash,
};
use crate::{DefKey, Id, Kind};

/// How many units deep one card may lead, by spawns and transformations.
const MAX_GENERATIONS: u32 = 16;

impl<'a> Converter<'a> {
    /// Defines the unit that a field names, and gives its id.
    pub(super) fn unit(&mut self, holder: &Fields<'a>, field: &str) -> Option<Id> {
        let (name, unit) = holder.follow(field, "units.json", &self.set.units)?;
        let id = Id::from_name(name);
        let earlier = self.origins.insert(DefKey::new(Kind::Unit, id.clone()), unit.place());
        if let Some(other) = earlier.filter(|other| *other != unit.place()) {
            unit.mistake(&format!("its id would be `{id}`, as would that of {other}; rename one of them"));
        }
        if self.generations == MAX_GENERATIONS {
            unit.mistake(&format!("one card leads through more than {MAX_GENERATIONS} units to this one"));
            return None;
        }
        self.generations += 1;
        self.define(Kind::Unit, name, |converter| converter.unit_definition(&unit, converter.buildings.contains(name)));
        self.generations -= 1;
        Some(id)
    }

    /// A spawn of `entry`'s `spawnCharacter`, which deploys for what the entry says and for its own delay.
    pub(super) fn children(&mut self, entry: &Fields<'a>, field: &str, radius: f64) -> Option<Value> {
        let (_, child) = entry.follow(field, "units.json", &self.set.units)?;
        let deploy_time = rounded(entry.number("deployTime") + child.number("deployDelay"));
        Some(json!({
            "unit": self.unit(entry, field),
            "count": entry.given("spawnNumber"),
            "radius": radius,
            "offsets": relative(entry),
            "orientation": "fixed",
            "deploy_time": Some(deploy_time).filter(|&time| time > 0.0 && child.number("health") > 0.0),
        }))
    }

    fn unit_definition(&mut self, unit: &Fields<'a>, is_building: bool) -> Value {
        let (health, mass, is_flier) = (
            unit.number("health"),
            unit.number("mass"),
            unit.choice("movementType", &["GROUND", "AIR", "BUILDING"]) == Some("AIR") && !is_building,
        );
        let (jumps, hovers) = (unit.flag("jumpEnabled"), unit.flag("hovering"));
        let (tags, figure, color) = match () {
            () if health == 0.0 => (vec![], "circle", "#3a4050"),
            () if is_building => (vec![BUILDING, STRUCTURE], "square", "#c9b48a"),
            () if is_flier => (vec![TROOP], "triangle", "#d8c8ff"),
            () => (vec![TROOP], "circle", "#ffffff"),
        };
        let mut parts = self.fighting(unit, is_building);
        if jumps {
            let status = self.helper_status("leaping", json!({"speed": rounded(4.0 / 3.0), "presence": "untouchable"}));
            parts.stances.push(json!({"status": status, "during": {"on_tile": {"tile": RIVER}}}));
        }
        if let Some(zone) = unit.object("spawnAreaEffect") {
            parts.abilities.push(json!({"effects": self.zone_at_once(&zone)}));
        }
        if let Some(amount) = unit.given("manaCollectAmount") {
            let every = json!({"interval": unit.number("manaGenerateTime"), "needs_room_in": ELIXIR});
            parts.abilities.push(
                json!({"when": {"every": every}, "effects": [{"grant": {"resource": ELIXIR, "amount": amount}}]}),
            );
        }
        let (spawner, riders) = unit.object("liveSpawn").map(|spawn| self.live_spawn(unit, &spawn)).unwrap_or_default();
        let transformation = unit.object("transformation").map(|change| {
            change.require("transformCharacter");
            json!({"into": self.unit(&change, "transformCharacter"), "at_health": change.number("healthPercent") / 100.0, "keeps_exact_health": true})
        });
        unit.skip(&["spawnPathfindSpeed", "spawnPathfindMorph"]);
        json!({
            "health": health,
            "shield": unit.number("shieldHitpoints"),
            "radius": unit.given("collisionRadius").unwrap_or(0.5),
            "movement": unit.given("speed").filter(|_| !is_building).map(|_| json!({"speed": rounded(unit.speed("speed")), "goal": "base", "hovers": jumps || hovers})),
            "weapons": parts.weapons,
            "body": {"mass": (mass > 0.0).then_some(mass), "pinned": mass == 0.0 || is_building, "steadfast": unit.flag("ignorePushback")},
            "flying": is_flier,
            "deploy_time": rounded(if unit.has("deployTime") { unit.number("deployTime") } else { 1.0 } + unit.number("deployDelay")),
            "lifetime": unit.given("lifeTime"),
            "decays": is_building && unit.has("lifeTime"),
            "on_death": self.death(unit),
            "spawner": spawner,
            "transformation": transformation,
            "riders": riders,
            "abilities": parts.abilities,
            "stances": parts.stances,
            "tags": tags,
            "look": {"figure": figure, "color": color},
        })
    }

    /// A spawner, or riders.
    fn live_spawn(&mut self, unit: &Fields<'a>, spawn: &Fields<'a>) -> (Option<Value>, Option<Value>) {
        let Some(mut wave) = self.children(spawn, "spawnCharacter", spawn.number("spawnRadius")) else {
            return (None, None);
        };
        if spawn.flag("spawnAttach") {
            wave["deploy_time"].take();
            return (None, Some(wave));
        }
        let spawner = json!({
            "wave": wave,
            "pause": spawn.number("spawnPauseTime"),
            "interval": spawn.number("spawnInterval"),
            "start_delay": spawn.number("spawnStartTime"),
            "aggro_range": spawn.flag("spawnOnAggro").then(|| unit.number("range")),
            "limit": spawn.given("spawnLimit"),
            "dies_at_limit": spawn.flag("destroyAtLimit"),
        });
        (Some(spawner), None)
    }

    fn death(&mut self, unit: &Fields<'a>) -> Vec<Value> {
        let grant = |amount: f64, to: &str| {
            (amount > 0.0).then(|| json!({"grant": {"resource": ELIXIR, "amount": amount, "to": to}}))
        };
        let mut effects: Vec<Value> = grant(unit.number("manaOnDeath"), "friends").into_iter().collect();
        if let Some(blast) = unit.object("deathDamage") {
            effects.extend(splash(
                blast.number("radius"),
                damage(blast.number("damage"), &[])
                    .into_iter()
                    .chain(knockback(blast.thousandths("pushback")))
                    .collect(),
            ));
        }
        for entry in unit.objects("deathSpawn") {
            if let Some(mut spawn) = self.children(&entry, "spawnCharacter", entry.number("spawnRadius")) {
                spawn["delay"] = entry.number("spawnDelay").into();
                effects.push(json!({"spawn": spawn}));
            }
        }
        effects.extend(unit.object("deathAreaEffect").into_iter().flat_map(|zone| self.zone(&zone)));
        effects.extend(grant(unit.thousandths("manaOnDeathForOpponent"), "enemies"));
        effects.extend(self.projectile(unit, "deathSpawnProjectile", Launch::default()));
        effects
    }
}
