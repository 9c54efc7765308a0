//! The mean tick of each template, and of scenes with unusual shapes.

use fastrand::Rng;
use glam::Vec2;
use sandtable_content::{Source, template};
use sandtable_sim::{Action, Command, Playtest};
use serde_json::{Map, Value, json};

use crate::{
    parts::{Meter, is_wanted},
    projects::side,
    timing::time,
};

pub fn templates(meter: &mut Meter) {
    for name in sandtable_assets::template_names().filter(|name| *name != "blank" && is_wanted(name)) {
        let first = Playtest::new(template(name).unwrap(), None, 0).unwrap();
        let (seed, longest) = (meter.random.u64(..1 << 32), 900 * first.rules().tick_rate);
        let play = |mut playtest: Playtest| {
            while playtest.world().outcome().is_none() && playtest.world().tick().0 < longest {
                playtest.step();
            }
            playtest.world().tick().0
        };
        meter.take(&format!("1,000 ticks of {name}"), || {
            let mut ticks = 0;
            time(|| ticks = (seed..).take(meter.size).map(|seed| play(first.restarted(seed))).sum()) * 1000 / ticks
        });
    }
}

struct Scene {
    playtest: Playtest,
    random: Rng,
}

impl Scene {
    /// Nobody dies, so that the numbers stay as they are. A level without teams gets `t0` and `t1`.
    fn new(meter: &mut Meter, mut level: Value, units: impl IntoIterator<Item = (impl AsRef<str>, Value)>) -> Self {
        let files = [("project.ron", "()"), ("tiles/grass.ron", "()"), ("tiles/wall.ron", "(solid: true)")];
        let mut source = Source::from_files(files.map(|(name, text)| (name, text.as_bytes())));
        if level["teams"].is_null() {
            level["teams"] = json!({"t0": {}, "t1": {}});
        }
        source.set(&"levels.main".into(), level).unwrap();
        for (id, mut unit) in units {
            unit["health"] = json!(1_000_000);
            source.set(&format!("units.{}", id.as_ref()).into(), unit).unwrap();
        }
        Self { playtest: Playtest::new(source, None, 1).unwrap(), random: meter.random.fork() }
    }

    fn scatter(&mut self, count: usize, team: usize, unit: &str, [from, to]: [Vec2; 2]) {
        for _ in 0..count {
            let at = from + Vec2::new(self.random.f32(), self.random.f32()) * (to - from) * 0.999;
            let spawn = Action::Spawn { unit: unit.into(), at, count: 1, spacing: 0.0 };
            self.playtest.command(Command::by(format!("t{team}").as_str(), spawn));
        }
    }

    fn everywhere(&self) -> [Vec2; 2] {
        [Vec2::ZERO, self.playtest.rules().terrain.size()]
    }

    fn measure(self, meter: &Meter, what: &str) {
        self.measure_over(60, meter, what);
    }

    fn measure_over(mut self, ticks: u32, meter: &Meter, what: &str) {
        let mut play = |ticks| time(|| (0..ticks).for_each(|_| self.playtest.step())) / ticks;
        play(60);
        meter.take(what, || play(ticks));
        assert_eq!(self.playtest.world().outcome(), None);
    }
}

fn fighter(radius: f64) -> Value {
    let weapon = json!({"range": 0.5, "sight": 5, "effects": [{"damage": {"amount": 1}}]});
    json!({"radius": radius, "movement": {"goal": "enemy"}, "body": {"mass": radius * radius}, "weapons": [weapon]})
}

fn walker() -> Value {
    json!({"radius": 0.3, "movement": {}, "body": {}})
}

fn square(cells: usize) -> Value {
    json!({"size": [side(cells), side(cells)]})
}

/// A fifth of its cells are walls.
fn rocky(meter: &mut Meter) -> Value {
    let (mut level, tiles) = (square(meter.size), json!([{"tile": "grass", "weight": 4}, {"tile": "wall"}]));
    let far = f64::from(side(meter.size)) - 0.5;
    level["layers"] = json!([{"id": "ground", "generated": {"seed": meter.random.u16(..), "tiles": tiles}}]);
    (level["spawnpoints"], level["exits"]) = (json!({"in": {"at": [0.5, 0.5]}}), json!({"out": {"at": [far, far]}}));
    level
}

pub fn mixed_radii(meter: &mut Meter) {
    let sizes = [("dust", 0.05, 80), ("small", 0.4, 14), ("large", 1.5, 5), ("giant", 5.0, 1)];
    let mut scene = Scene::new(meter, square(meter.size * 3), sizes.map(|(id, radius, _)| (id, fighter(radius))));
    for ((id, _, percent), team) in sizes.into_iter().flat_map(|size| [(size, 0), (size, 1)]) {
        scene.scatter(meter.size * percent / 200, team, id, scene.everywhere());
    }
    scene.measure(meter, "radii from 0.05 to 5, in a brawl");
}

pub fn corridor(meter: &mut Meter) {
    let length = meter.size * 2 / 5;
    let level = json!({"size": [length, 2], "exits": {"out": {"at": [length as f64 - 0.5, 0.5]}}});
    for (what, unit) in [("walking down one corridor", walker()), ("meeting in it", fighter(0.3))] {
        let mut scene = Scene::new(meter, level.clone(), [("unit", unit)]);
        let [start, end] = scene.everywhere();
        scene.scatter(meter.size / 2, 0, "unit", [start, end * Vec2::new(0.5, 1.0)]);
        scene.scatter(meter.size / 2, 1, "unit", [end * Vec2::new(0.5, 0.0), end]);
        scene.measure(meter, what);
    }
}

/// A tower for every 100 in the crowd, each of which has the whole of it in range.
pub fn long_range(meter: &mut Meter) {
    for priority in ["nearest", "first", "strongest"] {
        let tower = json!({"weapons": [{"range": 300, "priority": priority, "effects": [{"damage": {"amount": 1}}]}]});
        let level = json!({"size": [200, 200], "exits": {"out": {"at": [199.5, 199.5]}}});
        let mut scene = Scene::new(meter, level, [("tower", tower), ("walker", walker())]);
        scene.scatter(meter.size / 100, 0, "tower", scene.everywhere());
        scene.scatter(meter.size, 1, "walker", [Vec2::ZERO, Vec2::splat(side(meter.size / 2) as f32)]);
        scene.measure(meter, &format!("long range over a dense crowd, at the {priority}"));
    }
}

pub fn shots_and_zones(meter: &mut Meter) {
    let hurt = json!([{"damage": {"amount": 1}}]);
    let shot = |flight| json!({"projectile": {"speed": 3, "flight": flight, "effects": hurt}});
    let effects = [
        ("homing shots", shot(json!({"homing": {}}))),
        ("piercing shots", shot(json!({"straight": {"range": 6}}))),
        ("zones", json!({"zone": {"duration": 2, "effects": hurt}})),
    ];
    for (what, effect) in effects {
        let gunner = json!({"weapons": [{"range": 12, "cooldown": 0.1, "effects": [effect]}]});
        let mut scene = Scene::new(meter, square(meter.size * 4), [("gunner", gunner)]);
        (0..2).for_each(|team| scene.scatter(meter.size / 40, team, "gunner", scene.everywhere()));
        scene.measure(meter, what);
    }
}

pub fn many_teams(meter: &mut Meter) {
    let mut level = square(meter.size * 400);
    level["teams"] = (0..meter.size).map(|team| (format!("t{team}"), json!({}))).collect::<Map<_, _>>().into();
    let mut scene = Scene::new(meter, level, [("unit", fighter(0.4))]);
    (0..meter.size).for_each(|team| scene.scatter(100, team, "unit", scene.everywhere()));
    scene.measure(meter, "each against all");
}

pub fn huge_map(meter: &mut Meter) {
    for (what, unit) in [("ten units walking to an exit", walker()), ("ten units hunting each other", fighter(0.4))] {
        let level = rocky(meter);
        let mut scene = Scene::new(meter, level, [("unit", unit)]);
        (0..2).for_each(|team| scene.scatter(5, team, "unit", scene.everywhere()));
        // Far goals are looked for again only now and then.
        scene.measure_over(4096, meter, what);
    }
}

pub fn restless_door(meter: &mut Meter) {
    let mut level = rocky(meter);
    level["blocks"] = json!({
        "not": {"does": "not", "wires": [{"from": "delay"}]},
        "delay": {"does": {"delay": {"time": 0.01}}, "wires": [{"from": "not"}]},
        "door": {"at": [40, 3], "does": {"door": {}}, "wires": [{"from": "not"}]},
    });
    let mut scene = Scene::new(meter, level, [("unit", walker())]);
    scene.scatter(100, 0, "unit", [Vec2::ZERO, Vec2::splat(30.0)]);
    scene.measure(meter, "a door that moves in every tick, and 100 walkers");
}
