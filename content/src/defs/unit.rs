use super::{
    Ability, Amount, Body, Effect, GrowthId, HitPoints, Look, Movement, Seconds, Share, Spawn, Spawner, Stance, Tiles,
    UnitId, Weapon,
};

record! {
    /// Anything that stands on the map: a troop, a tower, a building, an obstacle.
    pub struct Unit {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Damage that it can take before it dies. At 0 it is a bomb: nothing can hit it, and it dies once it has deployed.
        #[default(HitPoints(100.0))]
        pub health: HitPoints,
        /// Takes blows before its health does.
        pub shield: HitPoints,
        /// Its size, for being hit and for collisions.
        #[default(Tiles(0.35))]
        #[schemars(range(min = 0.01, max = 256), extend("x-slider" = 2))]
        pub radius: Tiles,
        /// Lets it travel. Without this it stays where it is put.
        #[schemars(extend("x-starter" = {}))]
        pub movement: Option<Movement>,
        /// Lets it notice an enemy, and hunt that in place of its goal.
        pub alertness: Option<super::Alertness>,
        /// What it attacks with. Each weapon picks its own target.
        pub weapons: Vec<Weapon>,
        /// Multiplies the numbers of all its weapons.
        pub power: super::Power,
        /// Lets a player upgrade and sell it, as a tower.
        pub upgrades: Option<super::Upgrades>,
        /// Lets it push and be pushed. Without this it passes through other units.
        #[schemars(extend("x-starter" = {}))]
        pub body: Option<Body>,
        /// Passes over walls, and collides only with other fliers.
        pub flying: bool,
        /// How tall it is. A straight shot with an arc can pass over it.
        #[default(Tiles(1.0))]
        #[schemars(extend("x-slider" = 4))]
        pub height: Tiles,
        /// How far its underside is above the ground. A straight shot with an arc can pass under it.
        #[schemars(extend("x-slider" = 4))]
        pub altitude: Tiles,
        /// How long it stands idle on entering. It can be hit and pushed meanwhile.
        #[schemars(extend("x-slider" = 5))]
        pub deploy_time: Seconds,
        /// It dies by itself this long after it has deployed.
        #[schemars(extend("x-slider" = 120))]
        pub lifetime: Option<Seconds>,
        /// Its health drains away evenly over its lifetime.
        pub decays: bool,
        /// What happens where it dies, in this order: grants to its team, areas, spawns, the rest, grants to others, shots.
        pub on_death: Vec<Effect>,
        /// Makes other units in waves.
        pub spawner: Option<Spawner>,
        /// Becomes another unit when it is hurt.
        pub transformation: Option<Transformation>,
        /// Lets a hero take it, or fill it by standing near.
        pub pickup: Option<super::Pickup>,
        /// Units that it carries. They attack, cannot be hit, and die with it.
        pub riders: Option<Spawn>,
        /// Effects that it runs when something happens.
        pub abilities: Vec<Ability>,
        /// Statuses that it has in certain situations.
        pub stances: Vec<Stance>,
        /// How its health and shield grow with its level, in place of the level's growth.
        pub health_growth: Option<GrowthId>,
        /// How its damage and healing grow with its level, in place of the level's growth.
        pub damage_growth: Option<GrowthId>,
        /// How much an exit drains when this unit reaches it.
        #[default(Amount(1.0))]
        pub exit_cost: Amount,
        /// Labels that weapons, areas and end conditions can single out.
        pub tags: Vec<String>,
        /// How it is drawn.
        pub look: Look,
        /// What is heard of it.
        pub sounds: super::UnitSounds,
        /// Notes for players and designers.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
    }
}

impl Unit {
    pub fn can_move(&self) -> bool {
        self.movement.is_some() && !self.body.as_ref().is_some_and(|body| body.pinned)
    }

    pub fn is_hero(&self) -> bool {
        self.movement.as_ref().is_some_and(|movement| movement.goal == super::Goal::Player)
    }

    pub fn blocks_routes(&self) -> bool {
        self.body.as_ref().is_some_and(|body| body.pinned && body.blocks_routes)
    }
}

record! {
    /// Replaces a unit with another form when it is hurt. That is no death, and the new form does not transform again.
    pub struct Transformation {
        /// The new form.
        pub into: UnitId,
        /// It happens at this share of full health or less, once the unit is deployed.
        #[default(Share(0.5))]
        pub at_health: Share,
        /// The new form has the same number of HP, up to its full health. Otherwise it has the same share.
        pub keeps_exact_health: bool,
    }
}
