use super::{Amount, Color, Count, HitPoints, Look, ResourceId, Seconds, Speed, StatusId, Tiles, UnitId};

choice! {
    /// Something that happens. It acts for a team, at a point, and on the unit there if there is one.
    pub enum Effect {
        /// Takes health from the unit that was hit.
        Damage(Damage),
        /// Creates units.
        Spawn(Spawn),
        /// Runs effects on every unit within a circle.
        Area(Area),
        /// Fires a shot that runs effects where it lands.
        Projectile(Projectile),
        /// Puts a status on the unit that was hit.
        Status(ApplyStatus),
        /// Gives health back to the unit that was hit.
        Heal(Heal),
        /// Gives a team some of a resource, or takes it away.
        Grant(Grant),
    }
}

record! {
    /// Takes health from the unit that was hit.
    pub struct Damage {
        /// Health taken.
        #[default(HitPoints(20.0))]
        #[schemars(extend("x-slider" = 1000))]
        pub amount: HitPoints,
    }
}

record! {
    /// Gives health back to the unit that was hit.
    pub struct Heal {
        /// Health given, up to the unit's full health.
        #[default(HitPoints(20.0))]
        #[schemars(extend("x-slider" = 1000))]
        pub amount: HitPoints,
    }
}

record! {
    /// Creates units for the acting team. They join the match on the next tick.
    pub struct Spawn {
        /// What to create.
        pub unit: UnitId,
        /// How many.
        #[default(Count(1))]
        pub count: Count,
        /// Several units stand evenly on a ring of this radius.
        #[default(Tiles(0.5))]
        #[schemars(extend("x-slider" = 4))]
        pub radius: Tiles,
    }
}

record! {
    /// Runs effects on every unit that a circle touches.
    pub struct Area {
        /// How far it reaches from its centre.
        #[default(Tiles(2.0))]
        pub radius: Tiles,
        /// Who is touched.
        pub targets: Filter,
        /// What happens to each of them.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// The colour of the flash.
        #[default(Color::rgb(0xffb347))]
        pub color: Color,
    }
}

record! {
    /// A shot that flies from the acting unit. One played from a card lands at once.
    pub struct Projectile {
        /// How fast it flies.
        #[default(Speed(10.0))]
        #[schemars(range(min = 0.01), extend("x-slider" = 30))]
        pub speed: Speed,
        /// Follows its target. Otherwise it flies to where the target stood, and can miss.
        #[default(true)]
        pub homing: bool,
        /// What happens where it lands.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// How it is drawn.
        pub look: Look,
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
        /// If any are given, only units with one of these tags.
        pub tags: Vec<String>,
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
