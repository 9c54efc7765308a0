use super::{
    Amount, Color, Count, Dash, Drag, Factor, HitPoints, Knockback, Priority, Projectile, Pull, ResourceId, Seconds,
    Share, Spawn, StatusId, Tiles,
};

choice! {
    /// Something that happens. It acts for a team, at a point, and on the unit there if there is one.
    pub enum Effect {
        /// Takes health from the unit that was hit.
        Damage(Damage),
        /// Creates units.
        Spawn(Spawn),
        /// Runs effects on the units within a circle.
        Area(Area),
        /// Runs effects on one unit after another, jumping between them.
        Chain(Chain),
        /// Fires shots that run effects where they hit.
        Projectile(Projectile),
        /// Leaves a circle that runs effects on the units in it, again and again.
        Zone(Zone),
        /// Puts a status on the unit that was hit.
        Status(ApplyStatus),
        /// Takes a status off the unit that was hit.
        Cure(NamedStatus),
        /// Gives health back to the unit that was hit.
        Heal(Heal),
        /// Kills the unit that was hit, whatever its health and shield.
        Kill,
        /// Copies the unit that was hit. The copy has 1 HP, and so has whatever it spawns.
        Clone,
        /// Throws the unit that was hit away from the blow.
        Knockback(Knockback),
        /// Draws the unit that was hit toward the blow.
        Pull(Pull),
        /// The acting unit rushes up to the unit that was hit.
        Dash(Dash),
        /// The acting unit reels in the unit that was hit.
        Drag(Drag),
        /// Gives a team some of a resource, or takes it away.
        Grant(Grant),
        /// Sets a flag.
        SetFlag(super::NamedFlag),
        /// Clears a flag.
        ResetFlag(super::NamedFlag),
        /// Begins the next wave of the level's plan now.
        StartWave,
        /// Adds troops of the acting team to the nearest node of the level's graph.
        Reinforce(Reinforce),
        /// Plays a sound.
        Sound(super::PlaySound),
        /// Runs effects after a while, once or several times.
        Later(Later),
        /// Runs one list of effects or another.
        If(If),
        /// Runs effects on the acting unit, where it stands.
        OnSelf(OnSelf),
    }
}

impl Effect {
    /// Whether this does nothing at a bare point.
    pub fn needs_a_unit(&self) -> bool {
        use Effect::*;
        matches!(
            self,
            Damage(_) | Status(_) | Cure(_) | Heal(_) | Kill | Clone | Knockback(_) | Pull(_) | Dash(_) | Drag(_)
        )
    }

    /// The lists of effects within this one: the path to each, and whether it gives them a unit to hit.
    pub fn nested(&self) -> Vec<(&'static str, &[Effect], bool)> {
        match self {
            Self::Area(area) => vec![("area.effects", &area.effects, true)],
            Self::Chain(chain) => vec![("chain.effects", &chain.effects, true)],
            Self::Zone(zone) => vec![("zone.effects", &zone.effects, true)],
            Self::Projectile(shot) => match &shot.flight {
                super::Flight::Straight(flight) => vec![
                    ("projectile.effects", &shot.effects, true),
                    ("projectile.flight.straight.at_end", &flight.at_end, false),
                ],
                _ => vec![("projectile.effects", &shot.effects, false)],
            },
            Self::Dash(dash) => vec![("dash.then", &dash.then, true)],
            Self::Drag(drag) => vec![("drag.then", &drag.then, true)],
            Self::Later(later) => vec![("later.effects", &later.effects, false)],
            Self::If(choice) => vec![("if.then", &choice.then, false), ("if.otherwise", &choice.otherwise, false)],
            Self::OnSelf(on_self) => vec![("on_self.effects", &on_self.effects, true)],
            _ => Vec::new(),
        }
    }

    /// Every spawn among `effects`, however deep.
    pub fn spawns(effects: &[Effect]) -> Vec<&Spawn> {
        fn of(effect: &Effect) -> Vec<&Spawn> {
            match effect {
                Effect::Spawn(spawn) => vec![spawn],
                other => other.nested().into_iter().flat_map(|(_, inner, _)| Effect::spawns(inner)).collect(),
            }
        }
        effects.iter().flat_map(of).collect()
    }
}

record! {
    /// Takes health from the unit that was hit. A shield takes the whole blow, even one that breaks it.
    pub struct Damage {
        /// Health taken, before level scaling.
        #[default(HitPoints(20.0))]
        #[schemars(extend("x-slider" = 1000))]
        pub amount: HitPoints,
        /// More or less damage against units with certain tags.
        pub factors: Vec<TagFactor>,
    }
}

record! {
    /// Multiplies damage against units with a tag.
    pub struct TagFactor {
        /// Which units.
        pub tag: String,
        /// Multiplies the damage.
        #[default(Factor(1.0))]
        pub factor: Factor,
    }
}

record! {
    /// Gives health back to the unit that was hit.
    pub struct Heal {
        /// Health given, before level scaling, up to the unit's full health.
        #[default(HitPoints(20.0))]
        #[schemars(extend("x-slider" = 1000))]
        pub amount: HitPoints,
    }
}

record! {
    /// Runs effects on the units that a circle touches.
    pub struct Area {
        /// How far it reaches from its centre.
        #[default(Tiles(2.0))]
        pub radius: Tiles,
        /// Who is touched.
        pub targets: Filter,
        /// What happens to each of them.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// Leaves out the unit that was hit, as a splash around a direct blow does.
        pub spares_target: bool,
        /// Touches only a few of them.
        pub only: Option<Few>,
        /// The colour of the flash.
        #[default(Color::rgb(0xffb347))]
        pub color: Color,
    }
}

record! {
    /// A few of the units in an area.
    pub struct Few {
        /// How many.
        #[default(Count(2))]
        pub count: Count,
        /// Which. The nearest are only those in plain sight, and never the unit that was hit.
        pub pick: Priority,
    }
}

record! {
    /// Runs effects on the unit that was hit, then jumps to the nearest that it has not hit yet, and so on.
    pub struct Chain {
        /// How many more units it hits after the first.
        #[default(Count(3))]
        #[schemars(range(max = 1000), extend("x-slider" = 10))]
        pub jumps: Count,
        /// How far it jumps, from one unit's centre to the next one's edge.
        #[default(Tiles(2.0))]
        pub range: Tiles,
        /// Each jump multiplies damage and healing by this.
        #[default(Factor(1.0))]
        #[schemars(range(max = 10), extend("x-slider" = 2))]
        pub fade: Factor,
        /// Whom it jumps to.
        pub targets: Filter,
        /// What happens to each of them.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// The colour of its beam.
        #[default(Color::rgb(0xa8e4ff))]
        pub color: Color,
    }
}

record! {
    /// A circle that stays a while, and runs effects on the units in it after every interval.
    pub struct Zone {
        /// How far it reaches from its centre.
        #[default(Tiles(3.0))]
        pub radius: Tiles,
        /// How long it stays.
        #[default(Seconds(4.0))]
        pub duration: Seconds,
        /// Time before it first acts, and between its acts.
        #[default(Seconds(0.5))]
        #[schemars(range(min = 0.001), extend("x-slider" = 3))]
        pub interval: Seconds,
        /// Who is touched.
        pub targets: Filter,
        /// What happens to each of them.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// Its colour.
        #[default(Color::rgb(0x8fe06b))]
        pub color: Color,
    }
}

record! {
    /// Puts a status on the unit that was hit. A unit that already has it keeps the longer time.
    pub struct ApplyStatus {
        /// Which status.
        pub status: StatusId,
        /// How long it lasts.
        #[default(Seconds(2.0))]
        pub duration: Seconds,
    }
}

record! {
    /// One status.
    pub struct NamedStatus {
        /// Which status.
        pub status: StatusId,
    }
}

record! {
    /// Changes how much of a resource a team holds.
    pub struct Grant {
        /// Which resource.
        pub resource: ResourceId,
        /// How much is given. Below 0 it is taken away.
        #[default(Amount(1.0))]
        #[schemars(range(min = -1_000_000_000))]
        pub amount: Amount,
        /// Who gets it, as seen by the acting team.
        #[default(Side::Friends)]
        pub to: Side,
    }
}

record! {
    /// Adds troops of the acting team to the nearest node. They fight whoever else is there.
    pub struct Reinforce {
        /// How many.
        #[default(super::Troops(25.0))]
        pub troops: super::Troops,
    }
}

record! {
    /// Runs effects after a while, at the same point and on the same unit.
    pub struct Later {
        /// Time until they first run. It is at least a tick.
        #[default(Seconds(1.0))]
        pub after: Seconds,
        /// How often they run.
        #[default(Count(1))]
        #[schemars(range(min = 1))]
        pub times: Count,
        /// Time from one run to the next.
        #[default(Seconds(1.0))]
        pub interval: Seconds,
        /// What happens.
        pub effects: Vec<Effect>,
    }
}

record! {
    /// Runs one list of effects or another.
    pub struct If {
        /// What decides.
        #[default(Test::Target(Filter::default()))]
        pub test: Test,
        /// What happens if it holds.
        pub then: Vec<Effect>,
        /// What happens if it does not.
        pub otherwise: Vec<Effect>,
    }
}

choice! {
    /// Something that holds or does not, as an effect runs.
    pub enum Test {
        /// The unit that was hit is of this sort.
        Target(Filter),
        /// The acting unit has a status.
        SelfHas(NamedStatus),
        /// The weapon has had this target for a while. This makes damage that ramps up.
        HeldTarget(HeldTarget),
        /// This is one of every so many blows of the weapon.
        NthBlow(NthBlow),
        /// There are few units around the point.
        FewAround(FewAround),
        /// It holds at random, as for a drop.
        Chance(Chance),
    }
}

record! {
    /// It holds at random.
    pub struct Chance {
        /// How often: at 1, always.
        #[default(Share(0.5))]
        pub odds: Share,
    }
}

record! {
    /// The weapon has had this target for a while, without being stunned or losing its range.
    pub struct HeldTarget {
        /// For how long.
        #[default(Seconds(2.0))]
        pub at_least: Seconds,
    }
}

record! {
    /// This is one of every so many blows of the weapon.
    pub struct NthBlow {
        /// How many blows make a round.
        #[default(Count(3))]
        #[schemars(range(min = 1))]
        pub every: Count,
        /// Which blow of the round it is. 0 is the last.
        pub number: Count,
    }
}

record! {
    /// There are few units around the point.
    pub struct FewAround {
        /// How far around.
        #[default(Tiles(2.0))]
        pub radius: Tiles,
        /// Who counts.
        pub targets: Filter,
        /// The most that are few.
        #[default(Count(1))]
        pub at_most: Count,
    }
}

record! {
    /// Runs effects on the acting unit, as if the unit that it hit had hit it.
    pub struct OnSelf {
        /// What happens.
        pub effects: Vec<Effect>,
    }
}

record! {
    /// Which units something can touch.
    pub struct Filter {
        /// Whose units, as seen by the acting team.
        pub side: Side,
        /// Touches units on the ground.
        #[default(true)]
        pub ground: bool,
        /// Touches flying units.
        #[default(true)]
        pub air: bool,
        /// Touches hidden units too. Weapons never aim at those.
        pub hidden: bool,
        /// If any are given, only units with one of these tags.
        pub tags: Vec<String>,
        /// No unit with one of these tags.
        pub except_tags: Vec<String>,
        /// No unit that has this status.
        pub except_status: Option<StatusId>,
    }
}

choice! {
    /// Teams, as seen by the one that acts.
    #[derive(Copy, Default)]
    pub enum Side {
        /// Every other team that is not neutral.
        #[default]
        Enemies,
        /// The acting team.
        Friends,
        /// Every team.
        Everyone,
    }
}
