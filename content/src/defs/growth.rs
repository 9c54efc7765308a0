use super::Factor;

record! {
    /// How numbers grow with level.
    pub struct Growth {
        /// Shown in lists. Without one, the id is shown.
        pub name: String,
        /// The factor at level 1, 2 and so on. The last holds for all higher levels.
        #[schemars(extend("x-starter" = [1, 1.1, 1.2]))]
        pub factors: Vec<Factor>,
        /// Health and damage are rounded down to whole numbers.
        pub whole_numbers: bool,
    }
}
