use super::{Count, Degrees, Effect, Filter, Look, Speed, Tiles};

record! {
    /// One or more shots.
    pub struct Projectile {
        /// How fast it flies.
        #[default(Speed(10.0))]
        #[schemars(range(min = 0.01), extend("x-slider" = 30))]
        pub speed: Speed,
        /// How it finds its way.
        #[default(Flight::Homing(Homing::default()))]
        pub flight: Flight,
        /// What happens where it lands, or to each unit that a straight shot hits.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// An aimed or a straight shot is turned at random, by up to half of this either way.
        #[schemars(range(min = 0))]
        pub inaccuracy: Degrees,
        /// Lifts it off the ground. A straight shot then hits only the units that reach its altitude.
        pub arc: Option<ShotArc>,
        /// Where it starts.
        pub origin: Origin,
        /// How it is drawn.
        pub look: Look,
    }
}

record! {
    /// A shot's altitude along its way, which is a parabola.
    #[derive(Copy)]
    pub struct ShotArc {
        /// Its altitude as it is fired.
        #[default(Tiles(0.5))]
        #[schemars(extend("x-slider" = 4))]
        pub start: Tiles,
        /// Halfway, it is this far above the line from its start to its end.
        #[default(Tiles(1.5))]
        #[schemars(extend("x-slider" = 6))]
        pub rise: Tiles,
        /// Its altitude at its target, or at the end of its range.
        #[schemars(extend("x-slider" = 4))]
        pub end: Tiles,
    }
}

impl ShotArc {
    /// `share` runs from 0 at its start to 1 at its end.
    pub fn altitude(&self, share: f32) -> f32 {
        let [start, rise, end] = [self.start, self.rise, self.end].map(|tiles| tiles.0 as f32);
        start + (end - start) * share + 4.0 * rise * share * (1.0 - share)
    }
}

choice! {
    /// Where a shot starts.
    #[derive(Copy, Default)]
    pub enum Origin {
        /// At the acting unit, or the centre of the area that fires it. From a card it starts at the point itself.
        #[default]
        Source,
        /// At the team's home, or at the point itself if it has none.
        Home,
        /// At the point that was hit. A straight shot flies on from there.
        Point,
    }
}

choice! {
    /// How a shot finds its way.
    pub enum Flight {
        /// It follows its target.
        Homing(Homing),
        /// It flies to where its target stood.
        Aimed(Aimed),
        /// It flies straight on and hits whatever it meets: a piercing bolt, a boomerang, a fan of pellets.
        Straight(Straight),
    }
}

record! {
    /// A shot that follows its target.
    pub struct Homing {
        /// It vanishes if its target dies. Otherwise it lands where the target last was.
        pub fizzles: bool,
    }
}

record! {
    /// A shot that flies to where its target stood.
    pub struct Aimed {
        /// It hits its target wherever that has gone. Otherwise it can miss.
        pub never_misses: bool,
    }
}

record! {
    /// A shot that flies straight on, and hits the units that it meets.
    pub struct Straight {
        /// How far it flies.
        #[default(Tiles(7.0))]
        pub range: Tiles,
        /// How near it must pass to a unit's edge.
        #[default(Tiles(0.25))]
        #[schemars(extend("x-slider" = 3))]
        pub radius: Tiles,
        /// Who it hits.
        pub targets: Filter,
        /// It stops after hitting this many.
        #[schemars(range(min = 1))]
        pub hits: Option<Count>,
        /// It can hit a unit again after this long, as a saw or a cloud does. Without this it hits each once.
        #[schemars(extend("x-slider" = 2, "x-starter" = 0.25))]
        pub hits_again_after: Option<super::Seconds>,
        /// At full range it turns back and can hit everyone again. Its thrower waits for it.
        pub returns: bool,
        /// How many are fired, in a fan.
        #[default(Count(1))]
        #[schemars(range(min = 1, max = 1000))]
        pub count: Count,
        /// The angle from one shot of the fan to the next.
        #[default(Degrees(10.0))]
        pub spread: Degrees,
        /// Turns the whole fan.
        pub turn: Degrees,
        /// It starts this far ahead.
        #[schemars(extend("x-slider" = 3))]
        pub head_start: Tiles,
        /// It hits nothing until it has flown this far.
        pub harmless_for: Tiles,
        /// What happens where its flight ends.
        pub at_end: Vec<Effect>,
    }
}
