use super::{PlacedId, Point, Properties, TeamId, Tiles};

record! {
    /// A rectangle of the level with a purpose.
    pub struct Region {
        /// Its top left corner.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// Its width and height.
        #[default([Tiles(4.0); 2])]
        pub size: [Tiles; 2],
        /// What it is for.
        pub purpose: Purpose,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

impl Region {
    pub fn contains(&self, at: Point) -> bool {
        (0..2).all(|axis| (0.0..self.size[axis].0).contains(&(at[axis].0 - self.at[axis].0)))
    }
}

choice! {
    /// What a region is for.
    #[derive(Default)]
    pub enum Purpose {
        /// Nothing by itself. A trigger can watch any region.
        #[default]
        None,
        /// A team may play its own-side cards here.
        Deploy(DeployRegion),
        /// Only cards that can go anywhere may be played here.
        Closed(ClosedRegion),
        /// Units here that head for the enemy's base make for one unit first.
        Lane(Lane),
        /// A room. Bots explore it, and it can be copied with all that it holds.
        Room(Room),
        /// The dungeon's bounds. If a level has any, blocks outside them do nothing.
        Bounds,
    }
}

record! {
    /// A team may play its own-side cards here.
    pub struct DeployRegion {
        /// Which team.
        pub team: TeamId,
        /// It opens only once this unit has fallen.
        pub once_fallen: Option<PlacedId>,
    }
}

record! {
    /// Only cards that can go anywhere may be played here.
    pub struct ClosedRegion {
        /// It is closed only while this unit stands.
        pub while_standing: Option<PlacedId>,
    }
}

record! {
    /// Units here that head for the enemy's base make for one unit first.
    pub struct Lane {
        /// The unit that draws its enemies, while it stands.
        pub leads_to: PlacedId,
    }
}

record! {
    /// A room of a dungeon.
    pub struct Room {
        /// Shown on the map, and in the events when a hero first enters.
        pub name: String,
        /// What is in it cannot be seen until a hero has entered.
        pub dark: bool,
    }
}
