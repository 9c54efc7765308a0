use super::{Coordinate, Degrees, Factor, Point, Tiles};

choice! {
    /// An area around a weapon. It holds each unit whose circle touches it, and is turned half round for a team that is turned.
    pub enum Shape {
        /// A disc.
        Circle(CircleShape),
        /// A disc with a hole in it.
        Ring(RingShape),
        /// A slice of a disc.
        Arc(ArcShape),
        /// A box.
        Rectangle(RectangleShape),
    }
}

record! {
    /// A disc around the weapon.
    pub struct CircleShape {
        /// How far it reaches from the weapon.
        #[default(Tiles(3.0))]
        pub radius: Tiles,
        /// How much of the unit's range factor and upgrades it takes on. At 0 it never changes.
        #[default(Factor(1.0))]
        #[schemars(extend("x-slider" = 2))]
        pub follows_range: Factor,
    }
}

record! {
    /// A disc around the weapon, with a hole in it.
    pub struct RingShape {
        /// How far it reaches from the weapon.
        #[default(Tiles(4.0))]
        pub radius: Tiles,
        /// The radius of the hole.
        #[default(Tiles(2.0))]
        pub hole: Tiles,
        /// How much of the unit's range factor and upgrades the radius takes on. At 0 it never changes.
        #[default(Factor(1.0))]
        #[schemars(extend("x-slider" = 2))]
        pub follows_range: Factor,
        /// The same for the hole.
        #[default(Factor(1.0))]
        #[schemars(extend("x-slider" = 2))]
        pub hole_follows_range: Factor,
    }
}

record! {
    /// A slice of a disc around the weapon.
    pub struct ArcShape {
        /// How far it reaches from the weapon.
        #[default(Tiles(3.0))]
        pub radius: Tiles,
        /// Which way its middle points: 0 is right and 90 is down.
        #[schemars(extend("x-slider" = 360))]
        pub direction: Degrees,
        /// The angle from one of its sides to the other.
        #[default(Degrees(90.0))]
        #[schemars(range(min = 0), extend("x-slider" = 360))]
        pub width: Degrees,
        /// How much of the unit's range factor and upgrades the radius takes on. At 0 it never changes.
        #[default(Factor(1.0))]
        #[schemars(extend("x-slider" = 2))]
        pub follows_range: Factor,
    }
}

record! {
    /// A box near the weapon.
    pub struct RectangleShape {
        /// Its width and height.
        #[default([Tiles(8.0), Tiles(1.0)])]
        pub size: [Tiles; 2],
        /// Where its middle is, from the weapon.
        #[default([Coordinate(0.0); 2])]
        pub offset: Point,
        /// How much of the unit's range factor and upgrades its size and offset take on, across and down. At 0 they never change.
        #[default([Factor(1.0); 2])]
        pub follows_range: [Factor; 2],
    }
}
