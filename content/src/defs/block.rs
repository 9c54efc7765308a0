use super::{
    Amount, BlockId, Cells, Count, Effect, NamedFlag, PlacedId, Point, RegionId, ResourceId, Seconds, TeamId, UnitId,
};

record! {
    /// A piece of the level's logic. Wires bring it power from other blocks.
    pub struct Block {
        /// Shown on the map and in the Logic panel. Without one, it goes by what it does.
        pub name: String,
        /// Where it lies. That matters only to a door, a checkpoint and effects.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// What it does.
        pub does: Function,
        /// What powers it. An input has power while any of its wires has.
        pub wires: Vec<Wire>,
    }
}

record! {
    /// Carries power from another block.
    pub struct Wire {
        /// The block that it comes from.
        pub from: BlockId,
        /// Which of that block's outputs.
        pub output: Output,
        /// Which of this block's inputs.
        pub input: Input,
    }
}

choice! {
    /// Where a wire leaves a block.
    #[derive(Copy, Default, Eq)]
    pub enum Output {
        /// The one that every block has. A fight's is on once it is won.
        #[default]
        Main,
        /// A fight's other one, which is on from its start until it is reset.
        Started,
    }
}

choice! {
    /// Where a wire enters a block.
    #[derive(Copy, Default, Eq)]
    pub enum Input {
        /// The usual one. A trigger's stops it checking.
        #[default]
        Main,
        /// A counter's other one, which holds it at 0.
        Reset,
    }
}

choice! {
    /// What a block does.
    #[derive(Default, strum::IntoStaticStr)]
    #[strum(serialize_all = "snake_case")]
    pub enum Function {
        /// On while a hero is in its region. Power stops it checking.
        Trigger(RegionTrigger),
        /// Power spawns its mobs, once. It is on when they are all dead, with whatever they spawned. A hero's death resets it.
        Fight,
        /// A wall that opens while it has power.
        Door(Door),
        /// On while a flag is set.
        ReadFlag(NamedFlag),
        /// Sets a flag when power comes.
        SetFlag(NamedFlag),
        /// Clears a flag when power comes.
        ResetFlag(NamedFlag),
        /// When power comes, this becomes the place where heroes respawn.
        Checkpoint,
        /// On while all of its wires have power.
        And,
        /// On while any of its wires has power.
        #[default]
        Or,
        /// On while none of its wires has power.
        Not,
        /// Passes each change on after a while.
        Delay(Delay),
        /// Counts each time that one of its wires comes on, and is on once it has counted enough.
        Counter(Counter),
        /// Shows a text when power comes.
        Message(Message),
        /// Runs effects where it lies when power comes.
        Effects(RunEffects),
        /// A team wins when power comes.
        Win(NamedTeam),
        /// A team is out when power comes.
        Lose(NamedTeam),
        /// Senses that a wave has begun.
        WaveBegan(WaveSensor),
        /// Senses that a wave has come and none of the waves' units is left.
        WaveCleared(WaveSensor),
        /// Gives a pulse for each unit that dies.
        UnitDied(DeathSensor),
        /// On while a team holds enough of a resource.
        Resource(ResourceSensor),
        /// On while a team owns a node of the level's graph.
        NodeOwned(NodeSensor),
    }
}

impl Function {
    pub fn inputs(&self) -> &'static [Input] {
        use Function::*;
        match self {
            ReadFlag(_) | WaveBegan(_) | WaveCleared(_) | UnitDied(_) | Resource(_) | NodeOwned(_) => &[],
            Counter(_) => &[Input::Main, Input::Reset],
            _ => &[Input::Main],
        }
    }

    pub fn outputs(&self) -> &'static [Output] {
        use Function::*;
        match self {
            Door(_) | SetFlag(_) | ResetFlag(_) | Checkpoint | Message(_) | Effects(_) | Win(_) | Lose(_) => &[],
            Fight => &[Output::Main, Output::Started],
            _ => &[Output::Main],
        }
    }

    /// The name of its variant, as in a file.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn flag(&self) -> Option<&crate::Id> {
        match self {
            Self::ReadFlag(named) | Self::SetFlag(named) | Self::ResetFlag(named) => Some(&named.flag),
            _ => None,
        }
    }
}

impl Block {
    /// Its name, or else what it does, as in `Set flag “has_key”`.
    pub fn title(&self) -> String {
        let does = crate::fields::in_words(self.does.name());
        match self.does.flag() {
            _ if !self.name.is_empty() => self.name.clone(),
            Some(flag) => format!("{does} “{flag}”"),
            None => does,
        }
    }

    /// Its title with its place, which tells it from others like it.
    pub fn describe(&self) -> String {
        format!("{} at {}, {}", self.title(), self.at[0].0.floor(), self.at[1].0.floor())
    }
}

record! {
    /// On while someone's centre is in a region. With no team and no tags, only heroes count.
    pub struct RegionTrigger {
        /// The region that it watches.
        pub region: RegionId,
        /// Any unit of this team counts.
        pub team: Option<TeamId>,
        /// Any unit with one of these tags counts. With a team too, it must be of that team.
        pub tags: Vec<String>,
    }
}

impl RegionTrigger {
    pub fn is_for_heroes(&self) -> bool {
        self.team.is_none() && self.tags.is_empty()
    }
}

record! {
    /// A wall that opens while it has power. It waits to shut until nobody walks in it.
    pub struct Door {
        /// How many cells it fills, to the right and down from its own.
        #[default([Cells(1); 2])]
        #[schemars(inner(range(max = 64)))]
        pub size: [Cells; 2],
        /// It is open without power, and power shuts it.
        pub starts_open: bool,
        /// Once power has moved it, it stays so.
        pub stays: bool,
    }
}

record! {
    /// Passes each change on after a while.
    pub struct Delay {
        /// How long. It is at least a tick.
        #[default(Seconds(1.0))]
        pub time: Seconds,
    }
}

record! {
    /// Counts each time that one of its wires comes on.
    pub struct Counter {
        /// It is on from this count.
        #[default(Count(3))]
        #[schemars(range(min = 1))]
        pub target: Count,
    }
}

record! {
    /// A text for the player.
    pub struct Message {
        /// What it says.
        #[schemars(extend("format" = "prose", "x-starter" = "Something stirs."))]
        pub text: String,
        /// How long it shows.
        #[default(Seconds(4.0))]
        pub duration: Seconds,
    }
}

record! {
    /// Runs effects where the block lies.
    pub struct RunEffects {
        /// The team that they act for.
        pub team: TeamId,
        /// What happens.
        pub effects: Vec<Effect>,
    }
}

record! {
    /// One of the level's teams.
    pub struct NamedTeam {
        /// Which team.
        pub team: TeamId,
    }
}

record! {
    /// Senses the waves of the level's plan.
    pub struct WaveSensor {
        /// It is on from this wave on. Without this, it gives a pulse for each wave.
        #[schemars(range(min = 1))]
        pub number: Option<Count>,
    }
}

record! {
    /// Gives a pulse for each unit that dies and fits all that is given here.
    pub struct DeathSensor {
        /// Only units of this kind.
        pub unit: Option<UnitId>,
        /// Only units of this team.
        pub team: Option<TeamId>,
        /// If any are given, only units with one of these tags.
        pub tags: Vec<String>,
        /// Only this placed unit.
        pub placed: Option<PlacedId>,
    }
}

record! {
    /// On while a team holds enough of a resource.
    pub struct ResourceSensor {
        /// Which team.
        pub team: TeamId,
        /// Which resource.
        pub resource: ResourceId,
        /// How much is enough.
        #[default(Amount(1.0))]
        #[schemars(extend("x-slider" = 100))]
        pub at_least: Amount,
    }
}

record! {
    /// On while a team owns a node of the level's graph.
    pub struct NodeSensor {
        /// The node's number.
        #[default(super::NodeId(1))]
        pub node: super::NodeId,
        /// Which team.
        pub team: TeamId,
    }
}

record! {
    /// A unit that a fight spawns.
    pub struct Mob {
        /// The fight.
        pub fight: BlockId,
        /// What it is.
        pub unit: UnitId,
        /// Whose it is.
        pub team: TeamId,
        /// Where it appears.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
    }
}

record! {
    /// Brings a dead hero back: at the last checkpoint, or else where it was placed.
    pub struct Respawn {
        /// Time from its death.
        #[default(Seconds(2.0))]
        pub after: Seconds,
        /// Each return takes one of this from its team. With none left, it stays dead.
        pub costs: Option<ResourceId>,
    }
}
