/// The version of the file formats that this program reads and writes.
pub const FORMAT: u32 = 1;

record! {
    /// The project as a whole.
    pub struct Header {
        /// The version of the file formats.
        #[default(FORMAT)]
        #[schemars(range(min = 1, max = FORMAT), extend("x-hidden" = true))]
        pub format: u32,
        /// Shown in the window's title.
        pub name: String,
        /// What the project is about.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
        /// The paths of the fields in the Tuning panel.
        #[schemars(extend("x-hidden" = true))]
        pub pinned: Vec<String>,
    }
}
