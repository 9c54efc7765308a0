use super::{CardId, Color, Count, Point, ResourceId, Seconds};

record! {
    /// One side in a level.
    pub struct Team {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Marks its units and its curves.
        #[default(Color::rgb(0xb4b4b4))]
        pub color: Color,
        /// A person plays this team in the editor, unless they leave it to its bot.
        pub person: bool,
        /// It is nobody's enemy, and neither wins nor loses. On a graph its troops defend their nodes, and never grow.
        pub neutral: bool,
        /// Where its tunnels and its spells' shots start, and where enemies that head for a base go.
        #[schemars(extend("x-place" = true))]
        pub home: Option<Point>,
        /// It plays from the top of the map: its formations are turned half round, and forward is down.
        pub turned: bool,
        /// The level of its cards and units, by which the level's growth scales them.
        #[default(Count(1))]
        #[schemars(range(min = 1, max = 200))]
        pub level: Count,
        /// The most units that it has at once. Any more wait until there is room.
        #[schemars(range(min = 1), extend("x-slider" = 1000, "x-starter" = 50))]
        pub unit_cap: Option<Count>,
        /// The resources that it keeps.
        pub resources: Vec<ResourceId>,
        /// The cards that it can play.
        pub deck: Vec<CardId>,
        /// Deals a hand of this many from the shuffled deck; a played card goes to the back. Without this, every card is always on offer, as in a shop.
        #[schemars(range(min = 1), extend("x-slider" = 10))]
        pub hand_size: Option<Count>,
        /// Plays the team's cards and armies when no person does.
        pub bot: Option<Bot>,
    }
}

record! {
    /// A computer player. It reads the cards and the level, so it needs no script.
    pub struct Bot {
        /// How it decides.
        pub style: BotStyle,
        /// Time between its decisions.
        #[default(Seconds(1.0))]
        pub think_time: Seconds,
        /// How many places it compares before it plays a card. At 1 it is careless.
        #[default(Count(24))]
        #[schemars(range(min = 1, max = 1000), extend("x-slider" = 100))]
        pub care: Count,
    }
}

choice! {
    /// How a bot decides.
    #[derive(Copy, Default)]
    pub enum BotStyle {
        /// It builds along the enemies' way. Against a team with a home it defends, saves up and pushes. On a graph it expands, builds and attacks.
        #[default]
        Tactical,
        /// It plays any card that it can afford, at any legal place. On a graph it gives any order.
        Random,
    }
}
