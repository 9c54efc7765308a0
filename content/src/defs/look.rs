use super::{ArtName, Color, Factor};

record! {
    /// How something is drawn. It has no bearing on play.
    pub struct Look {
        /// A picture from the project's art. Without one, the figure is drawn.
        pub image: Option<ArtName>,
        /// The plain shape that stands in for a picture.
        pub figure: Figure,
        /// Fills the figure, or tints the picture.
        #[default(Color::WHITE)]
        pub color: Color,
        /// Draws it larger or smaller than it really is.
        #[default(Factor(1.0))]
        pub scale: Factor,
    }
}

choice! {
    /// A plain shape.
    #[derive(Copy, Default)]
    pub enum Figure {
        /// A disc.
        #[default]
        Circle,
        /// A square.
        Square,
        /// A square on its corner.
        Diamond,
        /// A triangle that points ahead.
        Triangle,
    }
}
