use base64::{Engine, prelude::BASE64_STANDARD};
use sandtable_content::{Builder, Pack, Source, defs::*, limits, sound::Clip, template};
use serde_json::{Value, json};

use crate::{get, project};

/// A mono WAV file of 16-bit samples.
fn wave(rate: u32, samples: &[i16]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let spec =
        hound::WavSpec { channels: 1, sample_rate: rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.iter().for_each(|sample| writer.write_sample(*sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn packed(source: &Source) -> String {
    Pack::build(source).unwrap().to_text()
}

#[test]
fn a_pack_unpacks_to_the_same_project_and_that_packs_to_the_same_bytes() {
    for name in sandtable_assets::template_names() {
        let source = template(name).unwrap();
        let text = packed(&source);
        let unpacked = Source::from_files(Pack::parse(&text).unwrap().source().unwrap().files());
        assert_eq!(unpacked.first_difference_in_play(&source), None, "{name}");
        assert!(packed(&unpacked) == text, "{name}");
    }
}

#[test]
fn how_content_is_spelled_makes_no_difference_to_its_pack() {
    let plain = project(&[("units/a.ron", "(health: 5, flying: true)"), ("units/b.ron", "(health: 5, flying: true)")]);
    let fancy = project(&[
        ("units/a.ron", "// Hm.\r\n(flying: true, shield: 0, health: 5.0)"),
        ("units/b.ron", r#"(extends: "a")"#),
    ]);
    assert_eq!(packed(&fancy), packed(&plain));
}

#[test]
fn a_project_with_errors_is_not_packed() {
    let error = Pack::build(&project(&[("units/a.ron", r#"(extends: "b")"#)])).unwrap_err();
    assert!(error.to_string().starts_with("units/a.ron:1: error: units.a.extends: there is no unit `b`"));
}

#[test]
fn a_strangers_pack_stays_within_the_project_and_the_limits() {
    let sound = BASE64_STANDARD.encode(wave(100, &[0; 6001]));
    let mut image = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(limits::IMAGE_SIDE + 1, 1).write_to(&mut image, image::ImageFormat::Png).unwrap();
    let (image, drawing) = (BASE64_STANDARD.encode(image.into_inner()), BASE64_STANDARD.encode("<g>".repeat(100_000)));
    let nested = (0..40).fold(json!({}), |inner, _| json!({"riders": {"unit": inner}}));
    for (place, entries, cause) in [
        ("/files/base64", json!({"art/../../evil.png": ""}), "no path within a project"),
        ("/files/base64", json!({"/etc/evil.png": ""}), "no path within a project"),
        ("/files/base64", json!({"art/..\\evil.png": ""}), "no path within a project"),
        ("/files/base64", json!({"art/C:evil.png": ""}), "no path within a project"),
        ("/files/base64", json!({"art/NUL.png": ""}), "no path within a project"),
        ("/files/text", json!({".git/hooks/pre-commit": ""}), "no path within a project"),
        ("/files/text", json!({"art/run.sh": ""}), "a project has no such file"),
        ("/files/text", json!({"project.ron": "()"}), "given twice"),
        ("/files/base64", json!({"art/a.png": "", "art/A.png": ""}), "given twice"),
        ("/files/base64", json!({"art/a.png": "!"}), "art/a.png: this is not Base64"),
        ("/files/base64", json!({"art/a.png": image}), "limit of 8192 pixels"),
        ("/files/base64", json!({"art/a.svg": drawing}), "nest more than 128 deep"),
        ("/files/base64", json!({"sounds/a.wav": sound}), "limit of 60 s"),
        ("/definitions", json!({"units": {"../../evil": {}}}), "cannot be an id"),
        ("/definitions", json!({"units": {"..:evil": {}}}), "cannot be an id"),
        ("/definitions", json!({"units": {"other:imp": {}}}), "has no mod `other`"),
        ("/definitions", json!({"..": {"evil": {}}}), "no such kind"),
        ("/definitions", json!({"units": {"imp": 3}}), "must be an object"),
        ("/definitions", json!({"units": {"imp": nested}}), "nest more than 64 deep"),
        ("/sandtable_pack", json!(2), "has format 2"),
    ] {
        let mut pack: Value = serde_json::from_str(&packed(&project(&[]))).unwrap();
        *pack.pointer_mut(place).unwrap() = entries;
        let error = Pack::parse(&pack.to_string()).and_then(|pack| pack.source()).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
    let text = packed(&project(&[]));
    assert!(Pack::parse(&text[..text.len() - 9]).unwrap_err().to_string().contains("cut short"));
    assert!(Pack::parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).is_ok());
}

#[test]
fn a_sound_is_read_as_it_was_written() {
    let clip = Clip::decode(&wave(8000, &[0, 16_384, -32_768])).unwrap();
    assert_eq!(clip, Clip { rate: 8000, frames: vec![[0.0; 2], [0.5; 2], [-1.0; 2]] });
    let error = project(&[]).add_sound("song.ogg", b"ID3".to_vec()).unwrap_err();
    assert_eq!(error.0, "song.ogg: it is neither a WAV nor an Ogg Vorbis file");
}

#[test]
fn content_written_in_rust_gives_the_pack_that_its_files_give() {
    let mut game = Builder::new(Header::default());
    let spawn = |unit| vec![Effect::Spawn(Spawn { unit, ..Spawn::default() })];
    let egg = game.declare("egg");
    let bird = game.add("bird", Unit { health: HitPoints(30.0), on_death: spawn(egg.id()), ..Unit::default() });
    let shell = game.nested(Unit { on_death: spawn(bird.id()), ..Unit::default() });
    game.define(&egg, Unit { on_death: spawn(shell.id()), ..Unit::default() });
    game.extend("hawk", &bird, |hawk| hawk.flying = true);
    let mud = game.add("mud", Tile::default());
    let layers = vec![Layer { id: sandtable_content::Id::from_name("ground"), ..Layer::default() }];
    let level = game.add("main", Level { layers, ..Level::default() });
    game.paint(&level, "ground", &mud, [[1, 0], [2, 0]]);

    let files = project(&[
        ("units/bird.ron", r#"(health: 30, on_death: [spawn(unit: "egg")])"#),
        ("units/egg.ron", r#"(on_death: [spawn(unit: (on_death: [spawn(unit: "bird")]))])"#),
        ("units/hawk.ron", r#"(extends: "bird", flying: true)"#),
        ("tiles/mud.ron", "()"),
        ("levels/main.ron", r#"(layers: [(id: "ground")])"#),
        ("levels/main/ground.0.tiles", ". mud mud"),
    ]);
    assert_eq!(game.build().unwrap().to_text(), packed(&files));
}

#[test]
fn a_mod_written_in_rust_replaces_and_removes() {
    let mut game = template("tower-defense").unwrap();
    let id = Some(sandtable_content::Id::from_name("mine"));
    let mut mine = Builder::mod_of(game.clone(), Header { id, ..Header::default() });
    let (imp, mortar) = (mine.existing("imp"), mine.existing::<Card>("mortar"));
    mine.replace(&imp, Unit { shield: HitPoints(3.0), ..Unit::default() });
    mine.remove(&mortar);
    game.add_mod(&mine.build().unwrap().source().unwrap(), "").unwrap();
    assert_eq!([get(&game, "units.imp.shield"), get(&game, "units.imp.movement")], [json!(3), Value::Null]);
    assert!(get(&game, "cards").get("mortar").is_none());
}

#[test]
fn a_mistake_in_rust_content_is_returned_on_building() {
    let mut game = Builder::new(Header::default());
    let egg = game.declare::<Unit>("egg");
    game.add("bird", Unit { riders: Some(Spawn { unit: egg.id(), ..Spawn::default() }), ..Unit::default() });
    assert!(game.build().unwrap_err().to_string().contains("there is no unit `egg`"));

    let mut game = Builder::new(Header::default());
    game.add("bird", Unit { health: HitPoints(-1.0), ..Unit::default() });
    assert!(game.build().unwrap_err().to_string().contains("units.bird.health: -1 is out of range"));
}

#[test]
fn the_example_mod_in_rust_gives_the_pack_of_its_folder() {
    assert_eq!(crate::armory::armory().unwrap().to_text(), packed(&template("armory").unwrap()));
}

#[test]
fn every_built_in_sound_can_be_heard() {
    let project = sandtable_content::Resolved::new(&template("blank").unwrap()).project().clone();
    assert!(project.sounds.keys().any(|name| name.0.ends_with(".ogg")));
    for (name, bytes) in &project.sounds {
        let clip = Clip::decode(bytes).unwrap();
        let seconds = clip.frames.len() as f64 / f64::from(clip.rate);
        assert!((seconds - sandtable_content::sound::length(bytes).unwrap()).abs() < 0.05, "{name:?}");
        assert!(clip.frames.iter().any(|[left, _]| left.abs() > 0.1), "{name:?}");
    }
}
