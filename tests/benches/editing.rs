//! The tools on a map of 4096² with four layers, through the real editor.

use std::time::Duration;

use crate::designer::Designer;
use crate::timing::{median, milliseconds, time};
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use glam::{IVec2, Vec2};
use sandtable::{App, document::Document, files::system_dialogs};
use sandtable_content::{Id, LayerKey, Source, template, tiles::TileRef};

const SIDE: u32 = 4096;

/// The bottom layer is all grass, so that one fill reaches all of it. The others are noise, and the top one is half empty.
fn large_project() -> Source {
    let mut source = template("blank").unwrap();
    let (layers, mut random) = (["ground", "low", "middle", "top"], fastrand::Rng::with_seed(1));
    source.set(&"levels.main.size".into(), vec![SIDE; 2]).unwrap();
    source.set(&"levels.main.layers".into(), Vec::from(layers.map(|id| serde_json::json!({"id": id})))).unwrap();
    for (layer, kinds) in layers.into_iter().zip([1, 4, 4, 8]) {
        let tiles = source.layer_mut(&LayerKey { level: Id::from_name("main"), layer: Id::from_name(layer) }).unwrap();
        let slots = ["grass", "road", "mud", "wall"]
            .map(|tile| tiles.slot_for(Some(&TileRef::Tile(Id::from_name(tile)).into())).unwrap());
        for y in 0..SIDE {
            let row: Vec<_> =
                (0..SIDE).map(|_| slots.get(random.usize(..kinds)).copied().unwrap_or_default()).collect();
            tiles.set_row([0, y], &row);
        }
    }
    source
}

impl Designer {
    /// Uploads what has changed, draws the whole window and reads it back.
    fn draw(&mut self) -> Duration {
        time(|| self.0.render().unwrap())
    }

    fn report(&mut self, what: &str, runs: usize, edit: impl Fn(&mut Self) -> Duration) {
        let run = |_| {
            let steps = self.steps();
            let (done, drawn) = (edit(self), self.draw());
            assert_eq!(self.steps(), steps + 1, "{what} is one step");
            [done, drawn, self.press(Modifiers::COMMAND, Key::Z), self.draw(), self.draw()]
        };
        let times: Vec<_> = (0..runs).map(run).collect();
        let [done, drawn, undone, redrawn, still] =
            [0, 1, 2, 3, 4].map(|part| milliseconds(median(times.iter().map(|run| run[part]).collect())));
        println!(
            "{what}: {done}, its undo {undone}; drawing after each {drawn} and {redrawn}, and with no change {still}"
        );
    }
}

fn resident_kib() -> u64 {
    crate::parts::memory_kib("self", "VmRSS")
}

pub fn main() {
    use PointerButton::{Primary, Secondary};
    const NONE: Modifiers = Modifiers::NONE;
    let builder = Harness::builder().with_size([1440.0, 900.0]).with_accessibility_check(false).wgpu();
    let open = |context: &mut eframe::CreationContext| {
        App::new(context, Document::new(None, large_project()), system_dialogs())
    };
    let mut designer = Designer(builder.build_eframe(open));
    let middle = Vec2::splat(SIDE as f32 / 2.0);
    designer.act([]);
    designer.draw();
    designer.press(NONE, Key::B);
    // Any tile but grass, from the palette's own list.
    designer.click("Paint Mud");

    designer.report("a stroke across the whole map", 9, |it| it.drag(NONE, Primary, middle * 0.1, middle * 1.9));
    designer.press(NONE, Key::F);
    designer.report("a fill of the whole map", 5, |it| it.drag(NONE, Primary, middle, middle));

    designer.press(NONE, Key::B);
    designer.press(Modifiers::COMMAND, Key::Num0);
    designer.draw();
    let arm = Vec2::new(10.0, 5.0);
    designer.report("a stroke across the view", 15, |it| it.drag(NONE, Primary, middle - arm, middle + arm));

    let (before, mut random) = (resident_kib(), fastrand::Rng::with_seed(2));
    for _ in 0..300 {
        let at = middle + IVec2::new(random.i32(-10..10), random.i32(-5..5)).as_vec2() + 0.5;
        designer.press(NONE, Key::X);
        designer.drag(NONE, Primary, at, at);
    }
    println!("memory for a step of one cell: {} KiB", resident_kib().saturating_sub(before) / designer.steps() as u64);

    designer.drag(NONE, Secondary, middle - arm, middle + arm);
    [Key::F, Key::Home].into_iter().for_each(|key| _ = designer.press(NONE, key));
    designer.draw();
    designer
        .report("a fill of the whole map with a pattern", 3, |it| it.drag(NONE, Primary, middle * 0.5, middle * 0.5));
    designer.press(NONE, Key::D);
    designer.report("a fill of the whole map at random", 3, |it| it.drag(NONE, Primary, middle * 0.5, middle * 0.5));
    designer.press(NONE, Key::R);
    designer.drag(NONE, Primary, middle * 0.5, middle);
    designer.report("moving 1024² cells of all four layers", 3, |it| it.press(NONE, Key::ArrowLeft));
}
