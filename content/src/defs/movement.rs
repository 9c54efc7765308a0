use super::{Acceleration, Amount, Share, Speed};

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
        /// It steers straight at its target and looks for no route, as a swarm does. Walls still stop it.
        pub straight: bool,
        /// It goes straight over slow or costly ground, such as a river, at full speed. Walls still stop it.
        pub hovers: bool,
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
        /// To the unit that its lane leads to, or else to the nearest enemy home.
        Base,
        /// Nowhere: it moves only to attack what it sees.
        Stay,
        /// Wherever its team's player or bot steers it, while its weapons fire by themselves. This makes a hero.
        Player,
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
        /// If it is pinned, its cell is a wall, so that towers make a maze. A card that would close the last route is refused.
        pub blocks_routes: bool,
        /// Knockback does not move it.
        pub steadfast: bool,
    }
}
