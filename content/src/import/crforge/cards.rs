//! Cards.

use serde_json::{Value, json};

use super::{Converter, ELIXIR, Fields, later, rounded, shots::Launch};
use crate::{DefKey, Id, Kind};

/// `summonRadius` is in these fractions of a tile.
const RADIUS_UNITS: f64 = 355.0;

impl<'a> Converter<'a> {
    pub(super) fn card(&mut self, card: &Fields<'a>) {
        let id = match Id::new(card.text("id").unwrap_or_default()) {
            Ok(id) => id,
            Err(cause) => return card.mistake(&cause),
        };
        let is_spell = card.choice("type", &["TROOP", "HERO", "BUILDING", "SPELL"]) == Some("SPELL");
        if !is_spell && !card.has("variants") {
            card.require("unit");
        }
        let placement = match (card.flag("canDeployOnEnemySide"), card.flag("spellAsDeploy")) {
            (false, true) => "own_side",
            _ if is_spell => "anywhere",
            (true, _) => "open_ground",
            (false, _) => "own_side",
        };
        let (mut cost, mut effects) =
            (card.number("cost"), if is_spell { self.spell(card) } else { self.troops(card) });
        let mut variants = Vec::new();
        for variant in card.objects("variants") {
            variant.require("summonCharacter");
            let spawn = json!({"spawn": {"unit": self.unit(&variant, "summonCharacter")}});
            variants.push(
                json!({"needs": variant.number("manaTrigger"), "cost": variant.given("cost"), "effects": [spawn]}),
            );
        }
        // The least of the forms is the card's own.
        if let Some(mut least) = variants.pop() {
            (cost, effects) = (least["cost"].as_f64().unwrap_or(cost), vec![least["effects"][0].take()]);
        }
        card.skip(&["mirrorCopiesVariant", "multipleProjectiles", "radius", "evolved", "heroForm"]);
        let definition = json!({
            "name": card.text("name").map(heck::ToTitleCase::to_title_case),
            "cost": cost,
            "resource": ELIXIR,
            "placement": placement,
            "effects": effects,
            "stagger": card.given("summonDeployDelay"),
            "variants": variants,
            "mirror": card.flag("mirror").then(|| json!({})),
        });
        let key = DefKey::new(Kind::Card, id);
        if self.origins.insert(key.clone(), card.place()).is_some() {
            card.mistake("an earlier card has this id too");
        }
        self.definitions.insert(key, definition);
    }

    fn troops(&mut self, card: &Fields<'a>) -> Vec<Value> {
        let counts = [card.count("count").unwrap_or(1), card.count("secondaryCount").unwrap_or(0)];
        let (total, radius) = (counts[0] + counts[1], rounded(card.number("summonRadius") / RADIUS_UNITS));
        let listed = card.points("formationOffsets");
        let offset = |index: usize| match listed.get(index) {
            Some([x, y]) => json!([x, -y]),
            None => {
                let angle =
                    std::f64::consts::TAU * (index as f64 / total as f64 + if total % 2 == 1 { 0.25 } else { 0.0 });
                json!([rounded(radius * libm::cos(angle)), rounded(-radius * libm::sin(angle))])
            }
        };
        let mut effects = Vec::new();
        for (field, first, count) in [("unit", 0, counts[0]), ("secondaryUnit", counts[0], counts[1])] {
            let Some((_, fields)) = card.follow(field, "units.json", &self.set.units) else { continue };
            let offsets: Vec<Value> =
                (first..first + count).filter(|_| total > 1 || !listed.is_empty()).map(offset).collect();
            let unit = self.unit(card, field);
            // A bomb that is played as a building goes off at once.
            let mut spawn = json!({"unit": unit, "count": count, "offsets": offsets, "deploy_time": (fields.number("health") == 0.0).then_some(0)});
            if let Some((_, digger)) = card
                .follow("summonCharacter", "units.json", &self.set.units)
                .filter(|(_, digger)| digger.has("spawnPathfindMorph"))
            {
                spawn["unit"] = json!(self.unit(card, "summonCharacter"));
                spawn["tunnel"] = tunnel(&digger, unit);
            } else if fields.has("spawnPathfindSpeed") {
                spawn["tunnel"] = tunnel(&fields, None);
            }
            effects.push(json!({"spawn": spawn}));
        }
        effects.extend(card.object("deployEffect").into_iter().flat_map(|zone| self.zone(&zone)));
        effects.extend(self.projectile(card, "spawnProjectile", Launch::default()));
        effects
    }

    fn spell(&mut self, card: &Fields<'a>) -> Vec<Value> {
        let mut effects: Vec<Value> =
            self.unit(card, "summonCharacter").map(|unit| json!({"spawn": {"unit": unit}})).into_iter().collect();
        effects.extend(card.object("areaEffect").into_iter().flat_map(|zone| self.zone(&zone)));
        let launch = Launch {
            origin: if card.flag("spellAsDeploy") { "source" } else { "home" },
            radius: card.given("radius"),
            ..Launch::default()
        };
        let (waves, interval) = (card.number("projectileWaves"), card.number("projectileWaveInterval"));
        if let Some(shot) = self.projectile(card, "projectile", launch) {
            effects.push(shot.clone());
            if waves > 1.0 {
                let mut rest = later(interval, vec![shot]);
                (rest["later"]["times"], rest["later"]["interval"]) = (json!(waves - 1.0), json!(interval));
                effects.push(rest);
            }
        }
        effects
    }
}

/// crforge's diggers go by way of a bridge, in eight directions.
fn tunnel(digger: &Fields, becomes: Option<Id>) -> Value {
    json!({"speed": rounded(digger.speed("spawnPathfindSpeed")), "becomes": becomes, "via": [[4.1, 17], [13.9, 17]], "eight_way": true, "arrives_within": 1})
}
