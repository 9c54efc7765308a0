use super::FlagId;

record! {
    /// Something that a match remembers, such as that a key was taken. A hero's death leaves it as it is.
    pub struct Flag {
        /// Shown in the editor. Without one, the id is shown.
        pub name: String,
        /// It is set when the match begins.
        pub starts_set: bool,
        /// Notes for designers.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
    }
}

record! {
    /// One flag.
    pub struct NamedFlag {
        /// Which flag.
        pub flag: FlagId,
    }
}
