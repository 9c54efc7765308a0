use super::Factor;

record! {
    /// How numbers grow with level.
    pub struct Growth {
        /// Shown in lists. Without one, the id is shown.
        pub name: String,
        /// The factor at level 1, 2 and so on. The last holds for all higher levels.
        #[schemars(extend("x-starter" = [1, 1.1, 1.2]))]
        pub factors: Vec<Factor>,
        /// A formula for the factors, in place of the list.
        pub curve: Option<GrowthCurve>,
        /// Health and damage are rounded down to whole numbers.
        pub whole_numbers: bool,
    }
}

record! {
    /// The factor at a level is (1 + step × (level − 1)) to a power.
    pub struct GrowthCurve {
        /// What each level adds.
        #[default(Factor(0.1))]
        #[schemars(extend("x-slider" = 1))]
        pub step: Factor,
        /// Above 1, each level adds more than the one before.
        #[default(Factor(1.15))]
        #[schemars(range(max = 4))]
        pub power: Factor,
    }
}
