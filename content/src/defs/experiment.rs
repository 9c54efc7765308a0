use super::{CardId, Count, LevelId, Real, Seconds, Share, UnitId};

record! {
    /// A question that the Lab answers by playing many matches between bots.
    pub struct Experiment {
        /// Shown in the Lab. Without one, the id is shown.
        pub name: String,
        /// What is played. Without one, it is the first level.
        pub level: Option<LevelId>,
        /// What is changed from match to match.
        pub method: Method,
        /// What is measured: `win_rate.TEAM`, `draw_rate`, `unfinished_rate`, `seconds`, `ticks` or a metric. Without one, it is the win rate of the person's team.
        pub outcome: String,
        /// The matches for each thing that is tried. All get the same seeds, from 1.
        #[default(Count(100))]
        #[schemars(range(min = 1, max = 10_000_000), extend("x-slider" = 1000))]
        pub seeds: Count,
        /// A match that has not ended by then is unfinished. Without this it is an hour, or two minutes in a duel.
        #[schemars(range(min = 0.001), extend("x-slider" = 1200))]
        pub time_limit: Option<Seconds>,
        /// What must hold of every result. `sandtable expect` fails if it does not.
        pub expectations: Vec<Expectation>,
        /// Notes for designers.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
    }
}

choice! {
    /// What is changed from match to match.
    #[derive(smart_default::SmartDefault)]
    pub enum Method {
        /// Plays every combination of some values, or with none the project as it is.
        #[default]
        Sweep(Sweep),
        /// Sets each unit against each other on an empty field.
        UnitDuel(UnitDuel),
        /// Sets each card against each other on an empty field.
        CardDuel(CardDuel),
        /// Finds what having each card in a deck does to the outcome.
        Deck(DeckTrial),
        /// Finds the values at which the outcome meets a target.
        Tune(Tune),
        /// Finds the fields that move the outcome most.
        Sensitivity(Sensitivity),
    }
}

record! {
    /// Plays every combination of some values.
    pub struct Sweep {
        /// One path gives a curve, and two a heatmap.
        pub vary: Vec<Axis>,
    }
}

record! {
    /// A field, and the values that it is given.
    pub struct Axis {
        /// The field, as in `units.imp.health`.
        pub path: String,
        /// The first value.
        pub from: Real,
        /// The last value.
        pub to: Real,
        /// How many values there are, evenly spaced.
        #[default(Count(7))]
        #[schemars(range(min = 1, max = 1000))]
        pub count: Count,
        /// Values in place of the range. Each is JSON or a bare word.
        pub values: Vec<String>,
    }
}

record! {
    /// Sets each unit against each other.
    pub struct UnitDuel {
        /// Each side gets as many as make the costs about equal. Otherwise it gets one.
        pub equal_cost: bool,
        /// Without any, every unit that can be hit and can attack or spawn takes part.
        pub only: Vec<UnitId>,
    }
}

record! {
    /// Sets each card against each other.
    pub struct CardDuel {
        /// Each side plays its card as often as makes the costs about equal. Otherwise it plays it once.
        pub equal_cost: bool,
        /// Without any, every card but a mirror takes part.
        pub only: Vec<CardId>,
    }
}

record! {
    /// Plays a deck without each of its cards, and with each other card.
    pub struct DeckTrial {
        /// The id of the team whose deck it is. Without one, it is the person's.
        pub team: String,
        /// Also tries adding each card that the deck lacks and the team could pay for.
        #[default(true)]
        pub tries_other_cards: bool,
    }
}

record! {
    /// Finds the values at which the outcome meets a target.
    pub struct Tune {
        /// What the outcome should be. A rate is in percent.
        #[default(Real(50.0))]
        pub target: Real,
        /// What may be changed. Several move together, each by the same share of its bounds.
        pub fields: Vec<Bounds>,
    }
}

record! {
    /// A number, and how far it may be changed.
    pub struct Bounds {
        /// The field, as in `units.imp.health`.
        pub path: String,
        /// The least that it may be.
        pub from: Real,
        /// The most that it may be.
        pub to: Real,
    }
}

record! {
    /// Lowers and raises each of some numbers in turn.
    pub struct Sensitivity {
        /// How far each is moved either way, as a share of its value.
        #[default(Share(0.2))]
        #[schemars(range(min = 0.001))]
        pub step: Share,
        /// The numbers at or under these paths, where `*` is any one step. Without any, it is those of all that the level uses.
        pub paths: Vec<String>,
    }
}

record! {
    /// Bounds on an outcome. A rate is in percent.
    pub struct Expectation {
        /// Without one, it is the experiment's.
        pub outcome: String,
        /// The least that will do.
        #[schemars(extend("x-starter" = 45))]
        pub at_least: Option<Real>,
        /// The most that will do.
        #[schemars(extend("x-starter" = 55))]
        pub at_most: Option<Real>,
    }
}

impl Method {
    /// Each path that it names, with where it does so.
    pub fn paths(&self) -> Vec<(String, &str)> {
        match self {
            Self::Sweep(sweep) => {
                (0..).zip(&sweep.vary).map(|(index, axis)| (format!("sweep.vary.{index}.path"), &*axis.path)).collect()
            }
            Self::Tune(tune) => {
                (0..).zip(&tune.fields).map(|(index, it)| (format!("tune.fields.{index}.path"), &*it.path)).collect()
            }
            Self::Sensitivity(test) => {
                (0..).zip(&test.paths).map(|(index, path)| (format!("sensitivity.paths.{index}"), &**path)).collect()
            }
            Self::UnitDuel(_) | Self::CardDuel(_) | Self::Deck(_) => Vec::new(),
        }
    }
}
