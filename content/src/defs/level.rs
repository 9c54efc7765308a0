use std::collections::BTreeMap;

use super::{
    Cells, Collisions, Color, Count, EndCondition, Exit, Factor, Generator, Graph, GrowthId, Node, NodeId, Note,
    Pixels, PlacedUnit, Point, Properties, Region, ResourceId, Seconds, Share, Spawnpoint, Team, Tiles, WavePlan,
};
use crate::Id;

record! {
    /// A map, the teams on it and the rules of the match.
    pub struct Level {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Width and height. Tiles past the edge are kept, but neither drawn nor played.
        #[default([Cells(32), Cells(18)])]
        pub size: [Cells; 2],
        /// A piece for building other levels. It is listed in the Prefabs panel, to be put down in them.
        pub prefab: bool,
        /// The sides of the match.
        #[schemars(extend("x-starter" = {"blue": {"color": "#55aaff", "person": true}, "red": {"color": "#ff5555"}}))]
        pub teams: BTreeMap<Id, Team>,
        /// Sends waves of units in at the spawnpoints.
        pub wave_plan: Option<WavePlan>,
        /// Nodes joined by roads, which teams take with troops. Place nodes, or have them generated.
        pub graph: Graph,
        /// How the match is won and lost. Without any, it never ends.
        pub end_conditions: Vec<EndCondition>,
        /// Brings dead heroes back.
        pub respawn: Option<super::Respawn>,
        /// How played cards come onto the map.
        pub deployment: Deployment,
        /// Changes how fast resources regenerate as the match goes on, as for double elixir.
        pub boosts: Vec<Boost>,
        /// How health, shields, damage and healing grow with a team's level. Without this, levels change nothing.
        pub growth: Option<GrowthId>,
        /// How bodies push each other.
        pub collisions: Collisions,
        /// What is heard of the match as a whole.
        pub sounds: super::LevelSounds,
        /// Steps of the simulation in a second. Every time is rounded up to whole ticks.
        #[default(Count(20))]
        #[schemars(range(min = 1, max = 240), extend("x-unit" = "ticks/s", "x-slider" = 120))]
        pub tick_rate: Count,
        /// Shows wherever no tile is painted.
        #[default(Color::rgb(0x2b313a))]
        pub background: Color,
        /// The width and height of a cell in exported art.
        #[default([Pixels(32); 2])]
        #[schemars(inner(range(min = 1)))]
        pub cell_pixels: [Pixels; 2],
        /// Which of two overlapping large tiles is in front.
        pub draw_order: super::DrawOrder,
        /// The map file that it was imported from. Importing a file of that name again updates it.
        #[schemars(extend("x-hidden" = true))]
        pub imported_from: String,
        /// Tile layers, from the bottom up. The topmost tile that has a meaning decides a cell.
        #[schemars(extend("x-hidden" = true, "x-starter" = [{"id": "ground"}]))]
        pub layers: Vec<Layer>,
        /// Units that are there from the start.
        #[schemars(extend("x-hidden" = true))]
        pub units: BTreeMap<Id, PlacedUnit>,
        /// Where waves come in.
        #[schemars(extend("x-hidden" = true))]
        pub spawnpoints: BTreeMap<Id, Spawnpoint>,
        /// Where units that head for an exit leave.
        #[schemars(extend("x-hidden" = true))]
        pub exits: BTreeMap<Id, Exit>,
        /// Areas for cards, lanes, rooms and triggers.
        #[schemars(extend("x-hidden" = true))]
        pub regions: BTreeMap<Id, Region>,
        /// The nodes of the graph, by their numbers, unless it is generated.
        #[schemars(with = "BTreeMap<Id, Node>", extend("x-hidden" = true, "x-keys" = "node"))]
        pub nodes: BTreeMap<NodeId, Node>,
        /// The level's logic.
        #[schemars(extend("x-hidden" = true))]
        pub blocks: BTreeMap<Id, super::Block>,
        /// The units that fights spawn.
        #[schemars(extend("x-hidden" = true))]
        pub mobs: BTreeMap<Id, super::Mob>,
        /// Pictures that are off the grid.
        #[schemars(extend("x-hidden" = true))]
        pub decorations: BTreeMap<Id, super::Decoration>,
        /// Remarks on the map.
        #[schemars(extend("x-hidden" = true))]
        pub notes: BTreeMap<Id, Note>,
        /// Values of your own, which exports carry.
        pub properties: Properties,
        /// Notes for players and designers.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
    }
}

record! {
    /// One layer of tiles.
    pub struct Layer {
        /// Names the layer's tile files.
        #[schemars(extend("x-hidden" = true))]
        pub id: Id,
        /// Shown in the list of layers. Without one, the id is shown.
        pub name: String,
        /// Whether it is drawn. A hidden layer's tiles keep their meaning.
        #[default(true)]
        pub visible: bool,
        /// It came from the map that the level was imported from, so importing that again replaces it.
        #[schemars(extend("x-hidden" = true))]
        pub imported: bool,
        /// Keeps the tools from changing its tiles.
        pub locked: bool,
        /// At 0 it is clear, and at 1 it hides what is below.
        #[default(Share(1.0))]
        pub opacity: Share,
        /// Multiplies the colours of its art.
        #[default(Color::WHITE)]
        pub tint: Color,
        /// Moves its tiles and its image as they are drawn. What they mean stays in its cells.
        pub offset: Point,
        /// How fast it scrolls with a game's camera. Exports carry this, and Sandtable draws every layer at 1.
        #[default([1.0; 2])]
        #[schemars(inner(range(min = -1000, max = 1000)))]
        pub parallax: [f64; 2],
        /// The group that it is in, with a `/` between nested groups.
        pub group: String,
        /// A picture behind its tiles.
        pub image: Option<super::LayerImage>,
        /// Fills the cells that are not painted with tiles drawn by weight.
        pub generated: Option<Generator>,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

record! {
    /// How played cards come onto the map.
    pub struct Deployment {
        /// Time from playing a card until its first unit is there.
        #[default(Seconds(1.0))]
        #[schemars(extend("x-slider" = 3))]
        pub delay: Seconds,
        /// Time from one of a card's troops to the next. Units that cannot move come at once.
        #[default(Seconds(0.1))]
        #[schemars(extend("x-slider" = 1))]
        pub stagger: Seconds,
        /// Shots that would fly from a team's home start this far behind their aim instead.
        pub shots_from_behind: Option<Tiles>,
        /// Towers may not wall off an exit, even if every spawnpoint still has a route to another.
        #[default(true)]
        pub keeps_exits_open: bool,
    }
}

record! {
    /// A change in how fast a resource regenerates. It replaces any that began earlier.
    pub struct Boost {
        /// Which resource.
        pub resource: ResourceId,
        /// When it begins.
        #[default(Seconds(120.0))]
        #[schemars(extend("x-slider" = 600))]
        pub from: Seconds,
        /// Multiplies the regeneration.
        #[default(Factor(2.0))]
        pub factor: Factor,
    }
}

impl Level {
    pub fn cells(&self) -> [u32; 2] {
        self.size.map(|side| side.0)
    }

    pub fn contains(&self, at: Point) -> bool {
        (0..2).all(|axis| (0.0..f64::from(self.size[axis].0)).contains(&at[axis].0))
    }

    /// Says of a place whether it is part of the dungeon. In a level with no bounds, every place is.
    pub fn bounds(&self) -> impl Fn(Point) -> bool {
        let bounds: Vec<_> = self.regions.values().filter(|region| region.purpose == super::Purpose::Bounds).collect();
        move |at| bounds.is_empty() || bounds.iter().any(|region| region.contains(at))
    }

    /// What multiplies an offset to turn it with a team.
    pub fn turn_of(&self, team: &str) -> f32 {
        if self.teams.get(team).is_some_and(|team| team.turned) { -1.0 } else { 1.0 }
    }

    /// The team that a person plays, or else the first one.
    pub fn home_team(&self) -> Option<&Id> {
        let played = self.teams.iter().find(|(_, team)| team.person);
        played.map(|(id, _)| id).or(self.teams.keys().next())
    }
}
