use super::{Acceleration, Amount, Effect, Filter, HitPoints, Look, Seconds, Share, Speed, Tiles};

record! {
    /// Anything that stands on the map: a troop, a tower, a building, an obstacle.
    pub struct Unit {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Damage that it can take before it dies.
        #[default(HitPoints(100.0))]
        #[schemars(range(min = 1))]
        pub health: HitPoints,
        /// Its size, for being hit and for collisions.
        #[default(Tiles(0.35))]
        #[schemars(range(min = 0.01, max = 256), extend("x-slider" = 2))]
        pub radius: Tiles,
        /// Lets it travel. Without this it stays where it is put.
        #[schemars(extend("x-starter" = {}))]
        pub movement: Option<Movement>,
        /// What it attacks with. Each weapon picks its own target.
        pub weapons: Vec<Weapon>,
        /// Lets it push and be pushed. Without this it passes through other units.
        #[schemars(extend("x-starter" = {}))]
        pub body: Option<Body>,
        /// Passes over walls, and collides only with other fliers.
        pub flying: bool,
        /// It dies by itself after this long.
        #[schemars(extend("x-slider" = 120))]
        pub lifetime: Option<Seconds>,
        /// What happens where it dies.
        pub on_death: Vec<Effect>,
        /// How much an exit drains when this unit reaches it.
        #[default(Amount(1.0))]
        pub exit_cost: Amount,
        /// Labels that weapons, areas and end conditions can single out.
        pub tags: Vec<String>,
        /// How it is drawn.
        pub look: Look,
        /// Notes for players and designers.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
    }
}

record! {
    /// How a unit travels.
    pub struct Movement {
        /// Top speed on ordinary ground.
        #[default(Speed(1.5))]
        pub speed: Speed,
        /// Where it heads when it has nothing to attack.
        pub goal: Goal,
        /// How quickly it gains speed and turns. Without this it does both at once.
        pub acceleration: Option<Acceleration>,
    }
}

choice! {
    /// Where a unit heads when it has nothing to attack.
    #[derive(Copy, Default)]
    pub enum Goal {
        /// To the nearest exit by the cheapest route, and leaves there.
        #[default]
        Exit,
        /// To the nearest enemy, wherever that is.
        Enemy,
        /// Nowhere: it moves only to attack what it sees.
        Stay,
    }
}

record! {
    /// How a unit pushes and is pushed.
    pub struct Body {
        /// A heavy unit shoves a light one aside.
        #[default(Amount(1.0))]
        #[schemars(range(min = 0.001, max = 1_000_000))]
        pub mass: Amount,
        /// How hard it bounces: at 0 not at all, at 1 losing no speed. A pair uses its larger value.
        pub restitution: Share,
        /// Nothing moves it. Walkers slide around it.
        pub pinned: bool,
    }
}

record! {
    /// Picks a target and runs effects on it, again and again.
    pub struct Weapon {
        /// How far it reaches, from the unit's edge to the target's.
        #[default(Tiles(3.0))]
        pub range: Tiles,
        /// Time from one attack to the next.
        #[default(Seconds(1.0))]
        #[schemars(extend("x-slider" = 5))]
        pub cooldown: Seconds,
        /// What an attack does to its target.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// A unit that can move walks up to targets that are this near.
        pub sight: Tiles,
        /// The unit stands still while it has a target in range.
        #[default(true)]
        pub stops_to_attack: bool,
        /// What it can attack.
        pub targets: Filter,
    }
}
