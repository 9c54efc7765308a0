//! The example mod `armory`, written in Rust: `cargo run -p sandtable-content --example armory > armory.json`.
//!
//! It gives the same pack as `sandtable build example:armory`.

use sandtable_content::{Builder, Id, Pack, defs::*, template};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    print!("{}", armory()?.to_text());
    Ok(())
}

pub fn armory() -> Result<Pack, Box<dyn std::error::Error>> {
    let header = Header {
        id: Some(Id::new("armory")?),
        name: "Armory".into(),
        version: "1.0".into(),
        author: "Sandtable".into(),
        description: "Two more towers for the shop, and cheaper mortars.".into(),
        ..Header::default()
    };
    let mut armory = Builder::mod_of(template("tower-defense")?, header);
    let gold = armory.existing::<Resource>("gold");
    let spawn = |unit| vec![Effect::Spawn(Spawn { unit, ..Spawn::default() })];
    let tower_card = |unit, cost, description: &str| Card {
        cost: Amount(cost),
        resource: Some(gold.id()),
        placement: Placement::BuildableCell,
        effects: spawn(unit),
        description: description.into(),
        ..Card::default()
    };
    let look = |image| Look { image: Some(image), ..Look::default() };

    // A definition can extend one of the game's.
    let bolt_tower = armory.existing::<Unit>("bolt_tower");
    let picture = armory.image("repeater.svg", include_bytes!("../../assets/mods/armory/art/repeater.svg"));
    let repeater = armory.extend("repeater", &bolt_tower, |tower| {
        tower.weapons[0].cooldown = Seconds(0.25);
        tower.weapons[0].range = Tiles(2.2);
        tower.look = look(picture);
    });
    armory.add("repeater", tower_card(repeater.id(), 130.0, "Shoots nearly three times as fast, but not as far."));

    // These two name each other, and the second is nested in the first.
    let mine = armory.declare::<Unit>("mine");
    let picture = armory.image("mine.svg", include_bytes!("../../assets/mods/armory/art/mine.svg"));
    let spent = armory.nested(Unit {
        name: "Spent mine".into(),
        lifetime: Some(Seconds(6.0)),
        body: Some(Body { pinned: true, blocks_routes: true, ..Body::default() }),
        on_death: spawn(mine.id()),
        look: Look { color: Color::rgb(0x707070), ..look(picture.clone()) },
        ..Unit::default()
    });
    let damage = Effect::Damage(Damage { amount: HitPoints(120.0), ..Damage::default() });
    let blast = Effect::Area(Area { radius: Tiles(1.5), effects: vec![damage], ..Area::default() });
    let trigger = Effect::OnSelf(OnSelf { effects: vec![Effect::Kill] });
    let armed = Unit {
        weapons: vec![Weapon { range: Tiles(0.8), effects: vec![trigger], ..Weapon::default() }],
        body: Some(Body { pinned: true, blocks_routes: true, ..Body::default() }),
        on_death: [vec![blast], spawn(spent.id())].concat(),
        sounds: UnitSounds { death: Some(SoundName("blast.ogg".into())), ..UnitSounds::default() },
        look: look(picture),
        ..Unit::default()
    };
    armory.define(&mine, armed);
    armory.add("mine", tower_card(mine.id(), 70.0, "Blows up beside an enemy, and arms itself again."));

    let mortar = armory.existing::<Card>("mortar");
    armory.patch(&mortar, |card| card.cost = Amount(90.0));
    Ok(armory.build()?)
}
