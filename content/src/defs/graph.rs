use std::fmt;

use super::{
    BuildingId, Color, Count, Factor, MapCoordinate, MapSpeed, MapUnits, Seconds, Share, TeamId, Tiles, Troops,
};
use crate::limits;

/// What files, scripts and players call a node. Numbers begin at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct NodeId(pub u32);

mod schema {
    use std::borrow::Cow;

    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

    use super::{super::quantity::inline_schema, NodeId, limits};

    inline_schema!(NodeId, json_schema!({"type": "integer", "minimum": 1, "maximum": limits::NODES, "x-slider": 100}));
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::str::FromStr for NodeId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain = |number: &u32| (1..=limits::NODES).contains(number) && !text.starts_with(['0', '+']);
        let number = text.parse().ok().filter(is_plain);
        number.map(Self).ok_or_else(|| format!("`{text}` cannot name a node: use a number from 1 to {}", limits::NODES))
    }
}

record! {
    /// Nodes joined by roads, which teams take with troops. Its lengths are in map units.
    pub struct Graph {
        /// Draws the nodes, roads and capitals from a seed, in place of nodes that are placed by hand.
        pub generated: Option<GraphGenerator>,
        /// The length of a map unit, in which the graph is measured.
        #[default(Tiles(5.0))]
        #[schemars(range(min = 0.5, max = 100), extend("x-slider" = 20))]
        pub scale: Tiles,
        /// What a capital starts with, unless its node says otherwise.
        #[default(Troops(100.0))]
        pub capital_troops: Troops,
        /// What any other node starts with. A node with no owner is the first neutral team's.
        #[default(Troops(25.0))]
        pub node_troops: Troops,
        /// Time from one production to the next. What buildings make in a second does not depend on it.
        #[default(Seconds(1.0))]
        #[schemars(range(min = 0.001))]
        pub production_interval: Seconds,
        /// How armies move.
        pub armies: Marching,
        /// How troops fight at a node.
        pub combat: NodeCombat,
        /// What a team sees.
        pub fog: Fog,
        /// Counts units near a node as troops there.
        pub units_as_troops: Option<UnitsAsTroops>,
        /// A team is out when it has lost its capitals. When off, only the end conditions decide.
        #[default(true)]
        pub capitals_decide: bool,
        /// Teams that are meant to have no capital, such as the one that sends waves.
        pub without_capital: Vec<TeamId>,
        /// How nodes are drawn.
        pub style: GraphStyle,
    }
}

record! {
    /// Draws a connected graph in the middle of the level, with a capital for each team that is not neutral.
    pub struct GraphGenerator {
        /// The same seed always gives the same graph.
        #[default(Count(1))]
        #[schemars(extend("x-slider" = 999))]
        pub seed: Count,
        /// How many nodes there are. They spread over the level as far as their roads allow.
        #[default(Count(20))]
        #[schemars(range(min = 2, max = limits::NODES), extend("x-slider" = 200))]
        pub nodes: Count,
        /// No two nodes are closer than this.
        #[default(MapUnits(0.65))]
        #[schemars(range(min = 0.1, max = 100))]
        pub spacing: MapUnits,
        /// No road is longer than this.
        #[default(MapUnits(2.0))]
        #[schemars(range(min = 0.1, max = 100))]
        pub longest_road: MapUnits,
        /// At 0 a node has about three roads, and at 1 about five. Roads never cross.
        #[default(Share(0.5))]
        pub road_density: Share,
        /// Gives every team exactly the same ground.
        pub symmetry: Symmetry,
        /// The building that each team starts with. Without one, it is the project's first capital.
        pub capital: Option<BuildingId>,
    }
}

choice! {
    /// How a generated graph repeats itself.
    #[derive(Copy, Default)]
    pub enum Symmetry {
        /// It does not. The capitals are chosen to have about as much room each.
        #[default]
        None,
        /// The left half mirrors the right.
        Mirror,
        /// It is the same upside down.
        HalfTurn,
        /// Its four quarters mirror each other.
        Quarters,
    }
}

record! {
    /// How armies move.
    pub struct Marching {
        /// The speed of the smallest army.
        #[default(MapSpeed(0.5))]
        pub top_speed: MapSpeed,
        /// The speed that ever larger armies come down to.
        #[default(MapSpeed(0.2))]
        pub lowest_speed: MapSpeed,
        /// An army of this size is halfway between the two speeds.
        #[default(Troops(100.0))]
        #[schemars(range(min = 1), extend("x-slider" = 2000))]
        pub halfway_size: Troops,
        /// A team's armies on one road to one destination become one when they are this close.
        #[default(MapUnits(0.2))]
        #[schemars(extend("x-slider" = 1))]
        pub merge_distance: MapUnits,
        /// Armies of two teams meet when the gap between them is this share of their road. The smaller turns back.
        #[default(Share(0.1))]
        pub meeting_gap: Share,
        /// What a team must leave at a node of its own when it sends troops or builds.
        #[default(Troops(1.0))]
        #[schemars(extend("x-slider" = 20))]
        pub stay_behind: Troops,
    }
}

record! {
    /// How troops fight at a node.
    pub struct NodeCombat {
        /// Troops that a team loses in a second for each troop of every other team there.
        #[default(Factor(0.1))]
        #[schemars(range(max = 10), extend("x-unit" = "/s", "x-slider" = 1))]
        pub damage: Factor,
        /// Fewer troops than this are none.
        #[default(Troops(0.5))]
        #[schemars(range(min = 0.001), extend("x-slider" = 5))]
        pub fewest_troops: Troops,
    }
}

record! {
    /// What a team sees. Distances are counted in roads from the nearest node that it holds.
    pub struct Fog {
        /// When off, everyone sees everything.
        #[default(true)]
        pub enabled: bool,
        /// This far, it sees owners, troops, buildings and the armies on the roads.
        #[default(Count(1))]
        #[schemars(range(max = 1000), extend("x-unit" = "hops", "x-slider" = 10))]
        pub full_sight: Count,
        /// This far, it sees where the nodes and roads are.
        #[default(Count(4))]
        #[schemars(range(max = 1000), extend("x-unit" = "hops", "x-slider" = 10))]
        pub structure_sight: Count,
        /// It sees the units of other teams this near to a node in full sight, or to one of its own units.
        #[default(MapUnits(1.0))]
        pub unit_sight: MapUnits,
    }
}

record! {
    /// Units hold, attack and take the nearest node as troops do, and take their share of the losses as wounds.
    pub struct UnitsAsTroops {
        /// How near to the node they must be.
        #[default(MapUnits(0.4))]
        pub within: MapUnits,
        /// What a unit at full health counts as. A wounded one counts as less.
        #[default(Troops(10.0))]
        #[schemars(extend("x-slider" = 100))]
        pub worth: Troops,
        /// If any are given, only units with one of these tags count. Neutral units never do.
        pub tags: Vec<String>,
    }
}

record! {
    /// How nodes are drawn. It has no bearing on play.
    pub struct GraphStyle {
        /// The radius of a node.
        #[default(MapUnits(0.3))]
        #[schemars(range(min = 0.01), extend("x-slider" = 1))]
        pub node_radius: MapUnits,
        /// A node where several teams have troops.
        #[default(Color::rgb(0x808080))]
        pub contested: Color,
        /// A node of which only the place and the roads are seen.
        #[default(Color::rgb(0x646464))]
        pub ghost: Color,
    }
}

record! {
    /// A place of the graph, where troops stand and buildings work.
    pub struct Node {
        /// Where it is, from the level's top left corner.
        #[schemars(extend("x-place" = true))]
        pub at: [MapCoordinate; 2],
        /// Who holds it at the start. Without one, the level's first neutral team does.
        pub owner: Option<TeamId>,
        /// Its garrison at the start. Without one, the graph's settings decide.
        pub troops: Option<Troops>,
        /// What stands on it at the start.
        pub building: Option<BuildingId>,
        /// Marks it while no team but a neutral one holds it.
        pub color: Option<Color>,
        /// The nodes that it has roads to. A road runs both ways, so one of its ends lists it.
        #[schemars(extend("x-hidden" = true))]
        pub roads: Vec<NodeId>,
    }
}
