//! The shapes that painting tools make.

use glam::{DVec2, IVec2};

use super::CellSet;

/// The cells from `from` to `to`, each sharing a side with the one before, so that a wall has no gaps.
pub fn cells_on_line(from: [i32; 2], to: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let span = [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]));
    let next = move |&cell: &[i32; 2]| {
        let done = [0, 1].map(|axis| (i64::from(cell[axis]) - i64::from(from[axis])).abs());
        let axis = usize::from((2 * done[0] + 1) * span[1].abs() > (2 * done[1] + 1) * span[0].abs());
        let mut next = cell;
        next[axis] += span[axis].signum() as i32;
        (cell != to).then_some(next)
    };
    std::iter::successors(Some(from), next)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Rectangle,
    Ellipse,
}

impl CellSet {
    /// Adds the form that fills a box: from its first cell up to, but without, the second.
    pub fn insert_form(&mut self, form: Form, [low, high]: [IVec2; 2]) {
        if form == Form::Rectangle {
            return self.insert_box([low, high]);
        }
        let (middle, radii) = ((low + high).as_dvec2() / 2.0, (high - low).as_dvec2() / 2.0);
        // A little smaller, so that three cells across make a cross and not a square.
        let radii = (radii - 0.1).max(DVec2::splat(0.5));
        for y in low.y.max(0)..high.y.min(self.size().y as i32) {
            let height = (f64::from(y) + 0.5 - middle.y) / radii.y;
            let reach = (radii.x * (1.0 - height * height).max(0.0).sqrt()).max(0.5);
            let (left, right) = ((middle.x - reach - 0.5).ceil() as i32, (middle.x + reach + 0.5).floor() as i32);
            self.insert_box([IVec2::new(left, y), IVec2::new(right, y + 1)]);
        }
    }

    /// Adds the edge of that form, this many cells thick and with no diagonal gaps.
    pub fn insert_outline(&mut self, form: Form, [low, high]: [IVec2; 2], thickness: i32) {
        let (mut edge, mut inside) = (Self::none(self.size()), Self::all(self.size()));
        edge.insert_form(form, [low, high]);
        // The inside is what the form still covers when it is pushed out towards each of the four diagonals.
        for push in [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(|way| IVec2::from(way) * thickness) {
            let mut pushed = Self::none(self.size());
            pushed.insert_form(form, [low + push, high + push]);
            inside.intersect(&pushed);
        }
        edge.subtract(&inside);
        self.add(&edge);
    }
}
