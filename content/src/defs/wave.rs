use super::{Amount, Count, Factor, ResourceId, Seconds, TeamId, UnitId, WaveId};

record! {
    /// A group of units that enters at the spawnpoints. A level's wave plan says when.
    pub struct Wave {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// What comes. Each unit of the wave is drawn from these by weight.
        #[schemars(extend("x-starter" = [{}]))]
        pub units: Vec<WaveUnit>,
        /// One kind is drawn for the whole wave, rather than one for each unit.
        pub single_type: bool,
        /// Multiplies the number of units that the plan gives.
        #[default(Factor(1.0))]
        pub amount_factor: Factor,
        /// Added to the level that the plan gives its units.
        #[schemars(range(max = 254))]
        pub level_bonus: Count,
        /// Multiplies the time until the next wave begins.
        #[default(Factor(1.0))]
        pub length_factor: Factor,
        /// Time from the start of the wave until units begin to come.
        pub spawn_delay: Seconds,
        /// Units come at random moments within this time. Any that are left come when the next wave begins.
        #[default(Seconds(5.0))]
        #[schemars(extend("x-slider" = 30))]
        pub spawn_window: Seconds,
        /// If any are given, only spawnpoints with one of these tags are used.
        pub spawn_tags: Vec<String>,
        /// Waves that come along with this one, each with its own units, amount, level, timing and spawnpoints.
        pub children: Vec<WaveId>,
    }
}

record! {
    /// One kind of unit in a wave.
    pub struct WaveUnit {
        /// What comes.
        pub unit: UnitId,
        /// Its odds, against the other units of the wave.
        #[default(Amount(1.0))]
        #[schemars(extend("x-slider" = 10))]
        pub weight: Amount,
    }
}

record! {
    /// When waves come, and how they grow.
    pub struct WavePlan {
        /// The team that the waves' units belong to.
        pub team: TeamId,
        /// Which wave comes at which number.
        pub waves: Vec<ScheduledWave>,
        /// When wave 1 begins.
        #[default(Seconds(10.0))]
        #[schemars(extend("x-slider" = 60))]
        pub start: Seconds,
        /// Time from the start of one wave to the start of the next.
        #[default(Seconds(30.0))]
        #[schemars(extend("x-slider" = 60))]
        pub interval: Seconds,
        /// No wave begins by the clock. Each waits for a Start wave effect.
        pub waits_for_effects: bool,
        /// The number of the final wave. At 0 the waves never end.
        #[default(Count(10))]
        #[schemars(extend("x-slider" = 50))]
        pub last_wave: Count,
        /// Units in wave 1.
        #[default(Count(5))]
        #[schemars(extend("x-slider" = 100))]
        pub base_amount: Count,
        /// Each later wave adds this much of the base amount.
        #[default(Factor(0.1))]
        #[schemars(extend("x-slider" = 1))]
        pub amount_growth: Factor,
        /// Each later wave adds this to its units' level. Levels count only where the level or the unit has a growth.
        #[default(Factor(0.5))]
        #[schemars(extend("x-slider" = 2))]
        pub level_growth: Factor,
        /// Paid to the waves' enemies as each wave begins.
        pub reward: Option<WaveReward>,
        /// Paid to the waves' enemies for each unit of the waves' team that dies.
        pub bounties: Vec<Bounty>,
    }
}

record! {
    /// What a kill pays, by the square root of the unit's full health.
    pub struct Bounty {
        /// What is paid.
        pub resource: ResourceId,
        /// Multiplies the root. At 0.1, a unit of 400 HP pays 2.
        #[default(Factor(0.1))]
        #[schemars(extend("x-slider" = 1))]
        pub factor: Factor,
        /// The least that a kill pays.
        #[default(Amount(1.0))]
        pub least: Amount,
        /// Makes late kills pay less, as for a score: the amount is divided by (1 + the unit's age) to this power.
        #[schemars(range(max = 4), extend("x-slider" = 1))]
        pub age_power: Factor,
    }
}

record! {
    /// A wave's place in a plan.
    pub struct ScheduledWave {
        /// Which wave.
        pub wave: WaveId,
        /// The first wave number at which it comes. There it outranks waves that merely recur.
        #[default(Count(1))]
        #[schemars(range(min = 1))]
        pub first: Count,
        /// It comes again after this many wave numbers. At 0 it comes once.
        #[default(Count(1))]
        #[schemars(extend("x-slider" = 10))]
        pub period: Count,
        /// Of several waves due at one number, the highest priority comes, then the first listed.
        #[schemars(extend("x-slider" = 10))]
        pub priority: Count,
    }
}

record! {
    /// What a wave pays.
    pub struct WaveReward {
        /// What is paid.
        pub resource: ResourceId,
        /// The reward for wave 1.
        #[default(Amount(50.0))]
        #[schemars(extend("x-slider" = 200))]
        pub amount: Amount,
        /// Each later wave adds this much of the first reward.
        #[default(Factor(0.1))]
        #[schemars(extend("x-slider" = 1))]
        pub growth: Factor,
    }
}
