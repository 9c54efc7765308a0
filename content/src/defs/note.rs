use super::{Point, Properties, Tiles};

record! {
    /// A remark on the map, for designers. The simulation ignores it.
    pub struct Note {
        /// What it says.
        #[schemars(extend("format" = "prose"))]
        pub text: String,
        /// The place that it marks, or the top left corner of the area.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// The width and height of the area that it marks.
        #[schemars(extend("x-starter" = [4, 3]))]
        pub size: Option<[Tiles; 2]>,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}
