use super::{PlacedId, Point, TeamId, Tiles};

record! {
    /// A rectangle of the level with a purpose.
    pub struct Region {
        /// Its top left corner.
        pub at: Point,
        /// Its width and height.
        #[default([Tiles(4.0); 2])]
        pub size: [Tiles; 2],
        /// What it is for.
        pub purpose: Purpose,
    }
}

choice! {
    /// What a region is for.
    #[derive(Default)]
    pub enum Purpose {
        /// Nothing yet.
        #[default]
        None,
        /// A team may play its own-side cards here.
        Deploy(DeployRegion),
        /// Only cards that can go anywhere may be played here.
        Closed(ClosedRegion),
        /// Units here that head for the enemy's base make for one unit first.
        Lane(Lane),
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
