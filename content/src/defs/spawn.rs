use super::{Count, Point, Seconds, Speed, Tiles, UnitId};

record! {
    /// Creates units for the acting team, at its level. They enter on the next tick.
    pub struct Spawn {
        /// What to create.
        pub unit: UnitId,
        /// How many.
        #[default(Count(1))]
        pub count: Count,
        /// Several units stand evenly on a ring of this radius: an odd number from the top, an even one from the right.
        #[default(Tiles(0.5))]
        #[schemars(extend("x-slider" = 4))]
        pub radius: Tiles,
        /// Where each unit stands instead, from the point. Up is forward.
        pub offsets: Vec<Point>,
        /// How the formation lies for each team.
        pub orientation: Orientation,
        /// Time until they enter.
        #[schemars(extend("x-slider" = 3))]
        pub delay: Seconds,
        /// How long they then stand idle. Without this, a card's own units and bombs take their deploy time, and others none.
        #[schemars(extend("x-slider" = 3))]
        pub deploy_time: Option<Seconds>,
        /// One that would land on a pinned unit lands beside it.
        pub avoids_buildings: bool,
        /// They start at the team's home and dig their way to the point.
        pub tunnel: Option<Tunnel>,
    }
}

choice! {
    /// How a formation lies for each team.
    #[derive(Copy, Default)]
    pub enum Orientation {
        /// Turned half round for a team that is turned.
        #[default]
        Turned,
        /// The same for every team.
        Fixed,
        /// Upside down for a team that is turned, and left to right in the right half of the map.
        Mirrored,
    }
}

record! {
    /// A way underground, where nothing touches the digger.
    pub struct Tunnel {
        /// How fast it digs.
        #[default(Speed(8.0))]
        #[schemars(range(min = 0.01), extend("x-slider" = 20))]
        pub speed: Speed,
        /// On arriving it is replaced by this, such as a building. Otherwise it comes up and deploys.
        pub becomes: Option<UnitId>,
        /// It digs by way of the nearest of these that its goal lies beyond. They turn with the team.
        pub via: Vec<Point>,
        /// It digs only along rows, columns and diagonals.
        pub eight_way: bool,
        /// It is there once it is this near.
        #[schemars(extend("x-slider" = 2))]
        pub arrives_within: Tiles,
    }
}

record! {
    /// Makes units in waves. It waits while its unit is deploying or stunned, and then goes on from where it was.
    pub struct Spawner {
        /// One wave. Its units come one at a time.
        #[schemars(extend("x-starter" = {}))]
        pub wave: Spawn,
        /// Time from the last unit of a wave to the first of the next.
        #[default(Seconds(5.0))]
        #[schemars(extend("x-slider" = 20))]
        pub pause: Seconds,
        /// Time between the units of a wave. It is at least a tick.
        #[schemars(extend("x-slider" = 3))]
        pub interval: Seconds,
        /// Time until the first wave. Without this it is the pause.
        pub start_delay: Option<Seconds>,
        /// Its time runs only while an enemy's centre is this near. Its units then come out on that side.
        pub aggro_range: Option<Tiles>,
        /// The most units that it ever makes.
        #[schemars(range(min = 1))]
        pub limit: Option<Count>,
        /// Its unit dies on reaching the limit.
        pub dies_at_limit: bool,
    }
}

impl Spawner {
    /// The wait before the first unit, before each later wave, and within a wave.
    pub fn waits(&self) -> [Seconds; 3] {
        [self.start_delay.unwrap_or(self.pause), self.pause, self.interval]
    }

    /// Which of the waits comes once `made` units have been made, in waves of `wave_size`.
    pub fn stage(made: u32, wave_size: u32) -> usize {
        if made == 0 { 0 } else { 1 + usize::from(!made.is_multiple_of(wave_size)) }
    }

    /// When each unit comes if nothing holds the spawner up, in seconds after its own unit has deployed.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        let total = if self.wave.count.0 == 0 { 0 } else { self.limit.map_or(u32::MAX, |limit| limit.0) };
        (0..total).scan(0.0, |time, made| {
            *time += self.waits()[Self::stage(made, self.wave.count.0)].0;
            Some(*time)
        })
    }
}
