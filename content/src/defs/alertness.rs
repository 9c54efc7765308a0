use super::{Seconds, Tiles};

record! {
    /// Makes a unit hunt the first enemy that it sees, by the cheapest route. Being hurt alerts it too.
    pub struct Alertness {
        /// How far it sees. Walls and shut doors block its view.
        #[default(Tiles(7.0))]
        #[schemars(extend("x-slider" = 20))]
        pub range: Tiles,
        /// It gives up once its enemy has been out of sight for this long. Without this it never does.
        #[schemars(extend("x-slider" = 20, "x-starter" = 5))]
        pub gives_up_after: Option<Seconds>,
    }
}
