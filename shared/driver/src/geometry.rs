//! Points and rectangles on the screen.

use restring_model::Rect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

pub trait Area {
    fn centre(self) -> Point;
    fn holds(self, point: Point) -> bool;
    fn is_empty(&self) -> bool;
    /// The part that lies in both.
    fn within(self, other: Rect) -> Rect;
    /// The smallest that holds both.
    fn spanning(self, other: Rect) -> Rect;
    fn moved(self, by: Point) -> Rect;
    /// The move that gives both one centre.
    fn centring_on(self, other: Rect) -> Point;
}

// Toolkits give the ends of the integer range for what has no place, so all sums saturate.
impl Area for Rect {
    fn centre(self) -> Point {
        Point { x: self.x.saturating_add(self.width / 2), y: self.y.saturating_add(self.height / 2) }
    }

    fn holds(self, point: Point) -> bool {
        !self.within(Rect { x: point.x, y: point.y, width: 1, height: 1 }).is_empty()
    }

    fn is_empty(&self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    fn within(self, other: Rect) -> Rect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = self.x.saturating_add(self.width).min(other.x.saturating_add(other.width));
        let bottom = self.y.saturating_add(self.height).min(other.y.saturating_add(other.height));
        Rect { x, y, width: right.saturating_sub(x).max(0), height: bottom.saturating_sub(y).max(0) }
    }

    fn spanning(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = self.x.saturating_add(self.width).max(other.x.saturating_add(other.width));
        let bottom = self.y.saturating_add(self.height).max(other.y.saturating_add(other.height));
        Rect { x, y, width: right.saturating_sub(x), height: bottom.saturating_sub(y) }
    }

    fn centring_on(self, other: Rect) -> Point {
        let (from, to) = (self.centre(), other.centre());
        Point { x: to.x.saturating_sub(from.x), y: to.y.saturating_sub(from.y) }
    }

    fn moved(self, by: Point) -> Rect {
        Rect { x: self.x.saturating_add(by.x), y: self.y.saturating_add(by.y), ..self }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rects() -> impl Strategy<Value = Rect> {
        let number = || prop_oneof![-20..40, Just(i32::MIN), Just(i32::MAX)];
        (number(), number(), number(), number()).prop_map(|(x, y, width, height)| Rect { x, y, width, height })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_centre_of_an_overlap_lies_in_both(a in rects(), b in rects()) {
            let overlap = a.within(b);
            prop_assert!(overlap.is_empty() || (a.holds(overlap.centre()) && b.holds(overlap.centre())));
        }
    }
}
