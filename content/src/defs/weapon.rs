use super::{Count, Effect, Filter, Look, Point, Seconds, Shape, Tiles};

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
        /// The part of the cooldown that needs a target in range. The rest loads at any time.
        #[schemars(extend("x-slider" = 5))]
        pub wind_up: Seconds,
        /// What an attack does to its target.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// A unit that can move walks up to targets that are this near.
        pub sight: Tiles,
        /// What it can attack.
        pub targets: Filter,
        /// Which of the targets in range it takes. With any but the nearest, it picks afresh for each attack.
        pub priority: Priority,
        /// The finer points of how it picks targets and strikes.
        pub handling: Handling,
        /// Where it can attack, in place of its range. Several shapes unite.
        pub shapes: Vec<Shape>,
        /// Where it sits, from the unit's centre. Its range, shapes and shots start there.
        pub offset: Point,
        /// Draws it as a turret that turns to its target. A picture should point right.
        pub look: Option<Look>,
    }
}

choice! {
    /// Which units come first.
    #[derive(Copy, Default)]
    pub enum Priority {
        /// Those whose centres are nearest.
        #[default]
        Nearest,
        /// Those with the least way left to an exit.
        First,
        /// Those with the most way left to an exit.
        Last,
        /// Those with the most health and shield.
        Strongest,
        /// Those with the least health and shield.
        Weakest,
    }
}

record! {
    /// The finer points of how a weapon picks targets and strikes.
    pub struct Handling {
        /// It cannot attack what is nearer than this.
        pub min_range: Tiles,
        /// It aims at nothing that is behind a wall or a shut door.
        pub needs_clear_line: bool,
        /// The unit stands still while it has a target in range.
        #[default(true)]
        pub stops_to_attack: bool,
        /// It keeps a target that is in range. Otherwise it turns to a better one at any moment.
        #[default(true)]
        pub locks_on: bool,
        /// A wind-up that has begun goes on even if the target comes nearer than the least range.
        pub commits: bool,
        /// It aims only at the target of the unit's first weapon.
        pub shares_target: bool,
        /// It avoids the targets of the unit's earlier weapons, while there are others in range.
        pub spreads_fire: bool,
        /// Each attack also hits the next best in range, up to this many in all. At 0 it hits all of them.
        #[default(Count(1))]
        #[schemars(range(max = 1000), extend("x-slider" = 10))]
        pub targets_at_once: Count,
        /// With too few targets, the spare blows hit the main one.
        pub repeats_spare_blows: bool,
        /// It is loaded when its unit enters.
        #[default(true)]
        pub preloaded: bool,
        /// A wind-up that is broken off loses the load too.
        pub loses_load: bool,
        /// As a wind-up begins, the unit darts at its target for this long, and back for as long.
        #[schemars(extend("x-slider" = 1))]
        pub lunge: Seconds,
    }
}
