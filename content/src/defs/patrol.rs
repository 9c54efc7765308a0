use super::{Point, Seconds, Tiles};

choice! {
    /// A round that a placed unit walks for ever.
    pub enum Patrol {
        /// From its own place through some points, and back to its place.
        Route(PatrolRoute),
        /// Around a point.
        Circle(PatrolCircle),
    }
}

record! {
    /// From a unit's own place through some points, and back to its place.
    pub struct PatrolRoute {
        /// Where it goes, in order. It turns for the next as soon as it touches one.
        #[schemars(extend("x-place" = true))]
        pub points: Vec<Point>,
        /// It returns through the points in reverse. Otherwise it goes from the last straight back to its place.
        pub back_and_forth: bool,
        /// How long it waits at each point, and at its own place.
        pub pause: Seconds,
    }
}

record! {
    /// Around a point.
    pub struct PatrolCircle {
        /// The middle of the circle.
        #[schemars(extend("x-place" = true))]
        pub centre: Point,
        /// A unit that is not on the circle walks to it first.
        #[default(Tiles(3.0))]
        #[schemars(range(min = 0.01))]
        pub radius: Tiles,
        /// It goes against the clock, as seen on the screen.
        pub anticlockwise: bool,
    }
}
