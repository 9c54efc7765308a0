use super::{Effect, ResourceId, Seconds, StatusId, TileId, Tiles};

record! {
    /// Effects that a unit runs when something happens.
    pub struct Ability {
        /// What sets it off.
        pub when: Trigger,
        /// What happens: to the unit itself, or to its attacker if it was struck.
        pub effects: Vec<Effect>,
    }
}

choice! {
    /// What sets an ability off.
    #[derive(Default)]
    pub enum Trigger {
        /// The unit enters the match.
        #[default]
        Enters,
        /// Time passes while the unit is deployed and not stunned. With a grant, this makes a collector.
        Every(Every),
        /// A blow or a shot that was aimed at the unit hits it.
        Struck(Struck),
        /// The unit first loses health.
        FirstHurt,
    }
}

record! {
    /// Time passes while the unit is deployed and not stunned.
    pub struct Every {
        /// Time from one run to the next.
        #[default(Seconds(5.0))]
        #[schemars(extend("x-slider" = 20))]
        pub interval: Seconds,
        /// Time until the first run. Without this it is the interval.
        pub first: Option<Seconds>,
        /// It waits while the team is at its cap of this resource.
        pub needs_room_in: Option<ResourceId>,
    }
}

record! {
    /// A blow or a shot that was aimed at the unit hits it.
    pub struct Struck {
        /// The attacker's edge must be this near the unit's centre.
        #[default(Tiles(2.0))]
        pub within: Tiles,
    }
}

record! {
    /// A status that a unit has for as long as it is in some situation: a charge, stealth, hiding, a leap.
    pub struct Stance {
        /// Which status.
        pub status: StatusId,
        /// When it has it.
        pub during: Situation,
        /// The status comes once the situation has lasted this long.
        #[schemars(extend("x-slider" = 5))]
        pub after: Seconds,
        /// The status goes once the situation has been over for this long.
        #[schemars(extend("x-slider" = 5))]
        pub lingers: Seconds,
        /// The unit enters with the status.
        pub from_the_start: bool,
    }
}

choice! {
    /// Something that is true of a unit for a while.
    #[derive(Default)]
    pub enum Situation {
        /// It is neither winding up, striking nor stunned.
        #[default]
        NotAttacking,
        /// None of its weapons has a target.
        NoTarget,
        /// It is over a kind of tile.
        OnTile(OnTile),
    }
}

record! {
    /// A unit is over a kind of tile.
    pub struct OnTile {
        /// Which.
        pub tile: TileId,
    }
}
