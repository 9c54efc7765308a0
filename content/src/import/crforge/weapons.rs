//! Attacks, and the abilities that crforge builds in, composed from weapons, stances and triggers.

use serde_json::{Value, json};

use super::{
    BUILDING, Converter, Fields, TICK, TOWER, TROOP, damage, if_else, knockback, later, rounded, shots::Launch, splash,
};

/// From this range on, an attack is a shot.
const RANGED: f64 = 2.0;
const DEFAULT_SIGHT: f64 = 5.5;
const CHARGE_TIME: f64 = 2.5;
const DASH_SPEED: f64 = 15.0;
const DEFAULT_LANDING_TIME: f64 = 0.2;
/// Longer than any match.
pub(super) const FOR_EVER: f64 = 86_400.0;

#[derive(Default)]
pub(super) struct Fighting {
    pub weapons: Vec<Value>,
    pub abilities: Vec<Value>,
    pub stances: Vec<Value>,
}

fn reaches_air(attacker: &Fields) -> bool {
    attacker.choice("targetType", &["GROUND", "ALL"]) == Some("ALL")
}

impl<'a> Converter<'a> {
    pub(super) fn fighting(&mut self, unit: &Fields<'a>, is_building: bool) -> Fighting {
        // crforge reads only a unit's first ability.
        let ability = unit.objects("abilities").into_iter().next();
        let mut parts = Fighting::default();
        let blow = self.blow(unit, ability.as_ref(), &mut parts);
        let weapon = self.main_weapon(unit, blow);
        let is_armed = unit.number("damage") > 0.0
            || (!is_building && (unit.has("projectile") || unit.flag("kamikaze") || unit.has("attackSequence")));
        parts.weapons.extend(Some(weapon).filter(|_| is_armed));
        if let Some(ability) = ability {
            self.ability(&ability, &mut parts);
        }
        if let Some(stealth) = unit.object("stealth") {
            self.stealth(&stealth, &mut parts);
        }
        parts
    }

    /// The damage of one blow, which may depend on a charge, on the time spent on one target, or on the blow's number.
    fn blow(&mut self, unit: &Fields<'a>, ability: Option<&Fields<'a>>, parts: &mut Fighting) -> Vec<Value> {
        let of = |amount: f64| Vec::from_iter(damage(amount, &[(TOWER, unit.number("crownTowerDamagePercent"))]));
        let own = unit.number("damage");
        let hits = unit.object("attackSequence").map(|sequence| sequence.objects("hits")).unwrap_or_default();
        let sequence: Vec<f64> = hits
            .iter()
            .inspect(|hit| hit.skip(&["projectile"]))
            .map(|hit| hit.given("damage").unwrap_or(own))
            .collect();
        let first = sequence.first().copied().unwrap_or(own);
        let others = (1..).zip(&sequence).filter(|(_, amount)| **amount != first);
        let plain = others.fold(of(first), |rest, (number, &amount)| {
            vec![if_else(json!({"nth_blow": {"every": sequence.len(), "number": number}}), of(amount), rest)]
        });
        match ability.and_then(|ability| Some((ability.text("type")?, ability))) {
            Some(("CHARGE", charge)) => {
                let speed = charge.number("speedMultiplier");
                let status = self.helper_status(
                    &format!("charging_{}", speed * 100.0),
                    json!({"name": "Charging", "speed": speed, "strikes_at_once": true, "color": "#ffd75e"}),
                );
                parts.stances.push(json!({"status": status, "after": CHARGE_TIME}));
                vec![if_else(json!({"self_has": {"status": status}}), of(charge.number("damage")), plain)]
            }
            Some(("VARIABLE_DAMAGE", ramp)) => {
                let stages: Vec<(f64, f64)> = ramp
                    .objects("stages")
                    .iter()
                    .map(|stage| (stage.thousandths("timeMs"), stage.number("damage")))
                    .collect();
                let start = (0.0, stages.first().map_or(plain, |(_, amount)| of(*amount)));
                // A stage of no time is never reached.
                let reached = stages.iter().skip(1).take_while(|(time, _)| *time > 0.0);
                reached
                    .fold(start, |(sum, rest), (time, amount)| {
                        (sum + time, vec![if_else(json!({"held_target": {"at_least": sum + time}}), of(*amount), rest)])
                    })
                    .1
            }
            _ => plain,
        }
    }

    fn main_weapon(&mut self, unit: &Fields<'a>, blow: Vec<Value>) -> Value {
        let (range, cooldown, radius) =
            (unit.number("range"), unit.number("attackCooldown"), unit.number("areaDamageRadius"));
        let status = unit.object("buffOnDamage").and_then(|buff| self.status(&buff, "buff", buff.number("duration")));
        let (pellets, is_own_centre) = (unit.number("multipleProjectiles"), unit.flag("selfAsAoeCenter"));
        let mut on_self = Vec::new();
        let mut effects = match unit.text("projectile") {
            Some(_) if range >= RANGED => Vec::from_iter(self.projectile(
                unit,
                "projectile",
                Launch { blow: Some(blow), status, pellets, is_aimed_at_a_unit: true, ..Launch::default() },
            )),
            None if range >= RANGED => {
                vec![super::shots::default_shot(splash(radius, blow.into_iter().chain(status).collect()))]
            }
            _ if is_own_centre => {
                on_self = splash(radius, blow);
                Vec::from_iter(status)
            }
            _ => splash(radius, blow).into_iter().chain(status).collect(),
        };
        on_self.extend(unit.object("areaEffectOnHit").into_iter().flat_map(|zone| self.zone(&zone)));
        on_self.extend(knockback(unit.thousandths("attackPushBack")).map(|mut recoil| {
            recoil["knockback"]["irresistible"] = true.into();
            recoil
        }));
        on_self.extend(unit.flag("kamikaze").then(|| json!("kill")));
        effects.extend((!on_self.is_empty()).then(|| json!({"on_self": {"effects": on_self}})));

        let only_buildings = unit.flag("targetOnlyBuildings");
        let tags = [(only_buildings, BUILDING), (unit.flag("targetOnlyTroops"), TROOP)]
            .into_iter()
            .filter_map(|(only, tag)| only.then_some(tag));
        json!({
            "range": range,
            "cooldown": cooldown,
            "wind_up": rounded((cooldown - unit.number("loadTime")).max(0.0)),
            "effects": effects,
            "sight": unit.given("sightRange").unwrap_or(DEFAULT_SIGHT),
            "targets": {"air": reaches_air(unit), "tags": tags.collect::<Vec<_>>(), "except_status": self.lasting_buff(unit, "ignoreTargetsWithBuff")},
            "handling": {
                "min_range": unit.number("minimumRange"),
                "locks_on": !only_buildings,
                "targets_at_once": unit.given("multipleTargets"),
                "repeats_spare_blows": unit.has("multipleTargets"),
                "preloaded": !unit.flag("noPreload"),
                "loses_load": true,
                "lunge": unit.number("attackDashTime"),
            },
        })
    }

    fn ability(&mut self, ability: &Fields<'a>, parts: &mut Fighting) {
        let number = |name| ability.number(name);
        let second_weapon = |min_range: f64, range: f64, wind_up: f64, effect: Value| json!({"range": range, "cooldown": rounded(wind_up), "wind_up": rounded(wind_up), "effects": [effect], "handling": {"min_range": min_range, "shares_target": true, "commits": true}});
        match ability.text("type") {
            Some("CHARGE" | "VARIABLE_DAMAGE") => {}
            Some("DASH") => {
                let dash = json!({"dash": {
                    "speed": DASH_SPEED,
                    "duration": ability.given("constantTime"),
                    "untouchable": number("immuneTimeMs") > 0.0,
                    "then": splash(number("radius"), damage(number("damage"), &[]).into_iter().chain(knockback(number("pushback"))).collect()),
                    "recovery": ability.given("landingTime").unwrap_or(DEFAULT_LANDING_TIME),
                }});
                let weapon = second_weapon(number("minRange"), number("maxRange"), number("cooldown") + TICK, dash);
                parts.weapons.extend(Some(weapon).filter(|_| number("maxRange") > 0.0));
            }
            Some("HOOK") => {
                ability.skip(&["targetBuff", "buffDuration"]);
                let close_in = json!({"dash": {"speed": rounded(ability.speed("dragSelfSpeed"))}});
                let drag = json!({"drag": {"speed": rounded(ability.speed("dragBackSpeed")), "then": [close_in]}});
                parts.weapons.push(second_weapon(number("minimumRange"), number("range"), number("loadTime"), drag));
            }
            Some("RANGED_ATTACK") => {
                let wind_up = rounded(number("loadTime") + number("attackDelay"));
                parts.weapons.push(json!({
                    "range": number("range"),
                    "cooldown": rounded(wind_up + number("attackCooldown") + TICK),
                    "wind_up": wind_up,
                    "effects": Vec::from_iter(self.projectile(ability, "projectile", Launch { is_aimed_at_a_unit: true, ..Launch::default() })),
                    "targets": {"air": reaches_air(ability)},
                    "handling": {"min_range": number("minimumRange"), "stops_to_attack": false, "commits": true},
                }));
            }
            Some("REFLECT") => {
                let hurt = damage(number("damage"), &[(TOWER, number("crownTowerDamagePercent"))]);
                let effects: Vec<Value> =
                    hurt.into_iter().chain(self.status(ability, "buff", number("buffDuration"))).collect();
                parts.abilities.push(json!({"when": {"struck": {"within": number("radius")}}, "effects": effects}));
            }
            Some("BUFF_ALLY") => parts.abilities.push(self.buff_allies(ability)),
            // Its fields stay unread, and so are listed as not kept.
            _ => {}
        }
    }

    fn buff_allies(&mut self, ability: &Fields<'a>) -> Value {
        let number = |name| ability.number(name);
        ability.skip(&["maxRange", "projectile"]);
        let [on_towers, on_others] =
            ["addedCrownTowerDamage", "addedDamage"].map(|name| Vec::from_iter(damage(number(name), &[])));
        let bonus = if on_towers == on_others {
            on_others
        } else {
            vec![if_else(json!({"target": {"tags": [TOWER]}}), on_towers, on_others)]
        };
        let every_few_blows = if_else(json!({"nth_blow": {"every": number("attackAmount")}}), bonus, Vec::new());
        let status = self.helper_status("empowered", json!({"on_attack": [every_few_blows], "color": "#ffd75e"}));
        let mark =
            json!({"status": {"status": status, "duration": number("cooldown").max(number("persistAfterDeath"))}});
        let area = json!({"area": {
            "radius": number("searchRange"),
            "targets": {"side": "friends", "tags": [TROOP]},
            "only": {"count": number("maxTargets")},
            "effects": [later(number("buffDelay"), vec![mark])],
        }});
        json!({"when": {"every": {"interval": number("cooldown"), "first": number("actionDelay")}}, "effects": [area]})
    }

    fn stealth(&mut self, stealth: &Fields<'a>, parts: &mut Fighting) {
        let [hide, up, calm] = ["hideTimeMs", "upTimeMs", "notAttackingTimeMs"].map(|name| stealth.thousandths(name));
        if stealth.flag("hidesWhenNotAttacking") {
            let hidden = self.helper_status("hidden", json!({"presence": "hidden"}));
            let rising = self.helper_status("underground", json!({"attack_rate": 0, "color": "#80633f"}));
            parts.stances.extend([(hidden, 0.0), (rising, hide)].map(|(status, lingers)| json!({"status": status, "during": "no_target", "after": up + hide, "lingers": lingers})));
        } else if stealth.has("buff") {
            let status = self.helper_status("invisible", json!({"presence": "invisible"}));
            parts.stances.push(json!({"status": status, "after": calm, "lingers": if calm > 0.0 { hide } else { FOR_EVER }, "from_the_start": true}));
        }
    }
}
