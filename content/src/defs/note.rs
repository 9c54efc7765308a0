use super::{Degrees, Point, Properties, Tiles};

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
        /// The shape that it marks.
        pub outline: Outline,
        /// Turns the shape clockwise about the note's place.
        pub rotation: Degrees,
        /// What it is to a game that reads an export.
        pub class: String,
        /// The id of the layer that an export puts it on.
        pub layer: String,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

choice! {
    /// The shape that a note marks.
    #[derive(Default)]
    pub enum Outline {
        /// Its area, or just its place if it has no size.
        #[default]
        Rectangle,
        /// The ellipse that fills its area.
        Ellipse,
        /// Its area, which an export fills with its text.
        Text,
        /// A closed run of points.
        Polygon(Corners),
        /// An open run of points.
        Line(Corners),
    }
}

record! {
    /// The points of a polygon or a line.
    pub struct Corners {
        /// Each is an offset from the note's place.
        #[schemars(extend("x-starter" = [[0, 0], [3, 0], [3, 2]]))]
        pub points: Vec<Point>,
    }
}
