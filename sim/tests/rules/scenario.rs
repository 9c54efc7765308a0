//! Sets a scene from a drawn map and a few lines of RON, and plays it at 20 ticks a second.

use glam::Vec2;
use sandtable_content::Source;
use sandtable_sim::{Action, Command, Event, Metric, Playtest, Ticks, UnitId, UnitState};
use serde_json::{Value, json};

pub struct Scenario {
    files: Vec<(String, String)>,
    settings: Vec<(String, Value)>,
}

impl Scenario {
    /// An empty field, 40 by 20.
    pub fn open_field() -> Self {
        Self::from_map(&[&*".".repeat(40); 20])
    }

    /// An open field where cards act at once, with spells for `Game::cast`: `stun` for a second,
    /// `hit` for 10 HP, `smite` and `clone`.
    pub fn proving_ground() -> Self {
        Self::open_field()
            .level("deployment.delay", json!(0))
            .with("statuses/stunned", "(stuns: true)")
            .spell("stun", r#"status(status: "stunned", duration: 1)"#)
            .spell("hit", "damage(amount: 10)")
            .spell("smite", "kill")
            .spell("clone", "clone")
    }

    /// Adds a card that runs `effects` on whoever stands at the point.
    pub fn spell(self, name: &str, effects: &str) -> Self {
        let card = format!(
            "(placement: anywhere, effects: [area(radius: 0.01, targets: (side: everyone), effects: [{effects}])])"
        );
        self.with(&format!("cards/{name}"), &card)
    }

    /// Puts a team at a level. Health and damage are doubled at level 2, and tripled from level 3.
    pub fn team_level(self, team: &str, level: u32) -> Self {
        self.with("growths/steep", "(factors: [1, 2, 3])")
            .level("growth", json!("steep"))
            .level(&format!("teams.{team}.level"), json!(level))
    }

    /// `#` is a wall, `~` mud at half speed, `S` a spawnpoint and `E` an exit that drains lives.
    pub fn from_map(rows: &[&str]) -> Self {
        let tile = |cell| match cell {
            '#' => "wall ",
            '~' => "mud ",
            _ => ". ",
        };
        let tiles = rows.iter().map(|row| row.chars().map(tile).collect::<String>() + "\n").collect::<String>();
        let team = r#"(resources: ["elixir", "lives"])"#;
        let mut scenario = Self { files: vec![("levels/main/ground.0.tiles".into(), tiles)], settings: Vec::new() }
            .with("levels/main", &format!(r#"(layers: [(id: "ground")], teams: {{"blue": {team}, "red": {team}}})"#))
            .with("tiles/wall", "(solid: true)")
            .with("tiles/mud", "(speed: 0.5, buildable: false)")
            .with("resources/elixir", "(start: 5, cap: 10, regeneration: 1)")
            .with("resources/lives", "(start: 3)")
            .with("units/dummy", "(health: 1000, radius: 0.5)")
            .level("size", json!([rows[0].len(), rows.len()]));
        for (y, row) in rows.iter().enumerate() {
            for (x, cell) in row.chars().enumerate() {
                let at = [x as f64 + 0.5, y as f64 + 0.5];
                scenario = match cell {
                    'S' => scenario.level(&format!("spawnpoints.at_{x}_{y}"), json!({"at": at, "scatter": 0})),
                    'E' => scenario.level(&format!("exits.at_{x}_{y}"), json!({"at": at, "drains": "lives"})),
                    _ => scenario,
                };
            }
        }
        scenario
    }

    /// Adds a definition, as in `with("units/imp", "(health: 5)")`.
    pub fn with(mut self, file: &str, ron: &str) -> Self {
        self.files.push((format!("{file}.ron"), ron.to_owned()));
        self
    }

    /// Sets a field of the level.
    pub fn level(mut self, path: &str, value: Value) -> Self {
        self.settings.push((format!("levels.main.{path}"), value));
        self
    }

    pub fn source(&self) -> Source {
        let mut source = Source::from_files(self.files.iter().map(|(path, text)| (path, text.as_bytes())));
        self.settings.iter().for_each(|(path, value)| source.set(&path.as_str().into(), value.clone()).unwrap());
        source
    }

    pub fn start(&self) -> Game {
        self.start_with_seed(1)
    }

    pub fn start_with_seed(&self, seed: u64) -> Game {
        Game::new(self.source(), seed)
    }
}

pub struct Game {
    pub playtest: Playtest,
    pub log: Vec<(u32, Event)>,
    dropped: u32,
}

impl Game {
    pub fn new(source: Source, seed: u64) -> Self {
        Self::of_level(source, "main", seed)
    }

    pub fn of_level(source: Source, level: &str, seed: u64) -> Self {
        let playtest = Playtest::new(source, Some(level), seed).unwrap_or_else(|error| panic!("{error}"));
        Self { playtest, log: Vec::new(), dropped: 0 }
    }

    /// The id that it gives is right as long as nothing else has made a unit.
    pub fn spawn(&mut self, team: &str, unit: &str, at: [f32; 2]) -> UnitId {
        self.playtest
            .command(Command::by(team, Action::Spawn { unit: unit.into(), at: at.into(), count: 1, spacing: 0.0 }));
        self.dropped += 1;
        UnitId(self.dropped)
    }

    pub fn play(&mut self, team: &str, card: &str, at: [f32; 2]) {
        self.playtest.command(Command::by(team, Action::Play { card: card.into(), at: at.into(), free: false }));
    }

    pub fn play_free(&mut self, team: &str, card: &str, at: [f32; 2]) {
        self.playtest.command(Command::by(team, Action::Play { card: card.into(), at: at.into(), free: true }));
    }

    pub fn steer(&mut self, team: &str, steering: sandtable_sim::Steering) -> &mut Self {
        self.playtest.command(Command::by(team, Action::Move(steering)));
        self
    }

    pub fn upgrade(&mut self, team: &str, at: [f32; 2]) {
        self.playtest.command(Command::by(team, Action::Upgrade { at: at.into() }));
    }

    pub fn sell(&mut self, team: &str, at: [f32; 2]) {
        self.playtest.command(Command::by(team, Action::Sell { at: at.into() }));
    }

    /// Red plays a card for nothing.
    pub fn cast(&mut self, card: &str, at: [f32; 2]) -> &mut Self {
        self.play_free("red", card, at);
        self
    }

    pub fn set_elixir(&mut self, team: &str, amount: f64) {
        self.playtest.command(Command::by(team, Action::Resource { id: "elixir".into(), amount }));
    }

    pub fn tune(&mut self, path: &str, value: impl Into<Value>) {
        self.playtest.command(Command::tune(path.into(), value.into()));
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let Ticks(tick) = self.playtest.world().tick();
            self.playtest.step();
            self.log.extend(self.playtest.world().events().iter().map(|event| (tick, event.clone())));
        }
        self
    }

    /// Plays on, and gives each tick in which the unit lost health, with how much.
    pub fn wounds(&mut self, id: UnitId, ticks: u32) -> Vec<(u32, f32)> {
        let wound = |_| {
            let (Ticks(tick), before) = (self.playtest.world().tick(), self.unit(id));
            self.run(1);
            let before = before
                .or_else(|| self.entries().find(|(at, unit)| (*at, unit.id) == (tick, id)).map(|(_, unit)| unit))?;
            Some((tick, before.health - self.health(id))).filter(|(_, lost)| *lost > 0.0)
        };
        (0..ticks).filter_map(wound).collect()
    }

    pub fn wound_ticks(&mut self, id: UnitId, ticks: u32) -> Vec<u32> {
        self.wounds(id, ticks).into_iter().map(|(tick, _)| tick).collect()
    }

    fn entries(&self) -> impl Iterator<Item = (u32, UnitState)> {
        self.log
            .iter()
            .filter_map(|(tick, event)| if let Event::Spawn(unit) = event { Some((*tick, *unit)) } else { None })
    }

    /// The units of one kind that have entered, as they were then.
    pub fn entered(&self, kind: &str) -> Vec<UnitState> {
        let kind = self.playtest.rules().units.key(kind).expect("there is such a unit");
        self.entries().map(|(_, unit)| unit).filter(|unit| unit.kind == kind).collect()
    }

    /// Where the units of one kind entered, to a thousandth of a tile.
    pub fn entry_places(&self, kind: &str) -> Vec<[f32; 2]> {
        self.entered(kind).iter().map(|unit| ((unit.at * 1000.0).round() / 1000.0).into()).collect()
    }

    /// The ticks of the events of one name that befell one kind of unit.
    pub fn ticks_of(&self, name: &str, kind: &str) -> Vec<u32> {
        let events = self.events(name).into_iter().filter(|event| event["kind"] == kind);
        events.map(|event| event["tick"].as_u64().unwrap() as u32).collect()
    }

    pub fn unit(&self, id: UnitId) -> Option<UnitState> {
        let units = self.playtest.world().units();
        Some(units.state(units.row_of(id)?))
    }

    /// 0 for a unit that is gone.
    pub fn health(&self, id: UnitId) -> f32 {
        self.unit(id).map_or(0.0, |unit| unit.health)
    }

    pub fn place(&self, id: UnitId) -> Vec2 {
        self.unit(id).expect("the unit is there").at
    }

    pub fn metric(&self, name: &str) -> f64 {
        let rules = self.playtest.rules();
        let metric = Metric::all(rules)
            .into_iter()
            .find(|metric| metric.name(rules) == name)
            .unwrap_or_else(|| panic!("no metric {name}"));
        self.playtest.world().measure(rules, &[metric]).next().unwrap()
    }

    /// The logged events of one name, as `--events` writes them.
    pub fn events(&self, name: &str) -> Vec<Value> {
        let lines = self.log.iter().filter_map(|(tick, event)| event.to_json(Ticks(*tick), self.playtest.rules()));
        lines.filter(|line| line["event"] == name).collect()
    }

    /// One field of each event of one name, as a JSON list.
    pub fn column(&self, name: &str, field: &str) -> Value {
        self.events(name).iter().map(|event| event[field].clone()).collect()
    }

    pub fn winner(&self) -> Option<&str> {
        Some(self.playtest.rules().teams.id(self.playtest.world().outcome()?.winner()?))
    }
}
