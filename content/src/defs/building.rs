use super::{Count, Effect, Look, TroopRate, Troops};

record! {
    /// What can stand on a node of a graph. It survives capture, and works for whoever holds the node.
    pub struct Building {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Troops that it takes from its node to build.
        #[default(Troops(50.0))]
        pub cost: Troops,
        /// Troops that it adds to its node.
        #[default(TroopRate(5.0))]
        pub production: TroopRate,
        /// Added to the production of every neighbour that has any, whoever holds it.
        pub boost: TroopRate,
        /// A team is out when it has lost the capitals that it began with. They are never built or replaced.
        pub capital: bool,
        /// It stands only where the level puts it: nobody builds or replaces it.
        pub landmark: bool,
        /// What else its production does, at its node and for its owner.
        pub effects: Vec<Effect>,
        /// The effects run at one of every so many productions.
        #[default(Count(1))]
        #[schemars(range(min = 1), extend("x-slider" = 60))]
        pub effects_every: Count,
        /// How it is drawn.
        pub look: Look,
    }
}
