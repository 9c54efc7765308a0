//! What `sandtable render` draws.

use image::{RgbaImage, imageops};

use crate::binary::Shell;

pub fn rendered(shell: &Shell, arguments: &str) -> RgbaImage {
    shell.ok(&format!("render {arguments} -o out.png"));
    image::open(shell.path("out.png")).unwrap().into_rgba8()
}

#[test]
fn art_only_is_the_sheet_pixel_for_pixel_flipped_as_asked_and_clear_elsewhere() {
    let shell = Shell::new();
    shell.draw_map("map.tmx", &["......"]);
    let sheet = RgbaImage::from_fn(16, 8, |x, y| [x as u8 * 16, y as u8 * 32, 7, 255].into());
    sheet.save(shell.path("sheet.png")).unwrap();
    shell.ok("import map.tmx --into game");
    shell.write("game/levels/map/ground.0.tiles", "sheet/1,0 1,0~h 1,0~v 1,0~dh .");
    let picture = rendered(&shell, "game --art-only");

    let tile = imageops::crop_imm(&sheet, 8, 0, 8, 8).to_image();
    let expected = [
        tile.clone(),
        imageops::flip_horizontal(&tile),
        imageops::flip_vertical(&tile),
        imageops::rotate90(&tile),
        RgbaImage::new(8, 8),
    ];
    assert_eq!(picture.dimensions(), (48, 8));
    for (index, expected) in (0..).zip(expected) {
        assert!(imageops::crop_imm(&picture, index * 8, 0, 8, 8).to_image() == expected, "cell {index}");
    }
}

#[test]
fn a_picture_larger_than_one_piece_has_no_seam() {
    let shell = Shell::new();
    let row = ".#".repeat(150);
    shell.draw_map("map.tmx", &[&row, &row]);
    shell.ok("import map.tmx --into game");
    let picture = rendered(&shell, "game --art-only");
    assert!(
        picture.width() == 2400
            && picture.enumerate_pixels().all(|(x, _, pixel)| pixel[0] == if x / 8 % 2 == 0 { 230 } else { 60 })
    );
}

#[test]
fn a_moment_of_a_match_shows_each_unit_where_it_stands() {
    let shell = Shell::with_game("blank");
    shell.ok(r##"set game units.dot={"radius":0.5,"movement":{"speed":2},"look":{"color":"#ff00ff"}}"##);
    shell.ok(r#"set game levels.main.exits.a={"at":[30.5,4.5]} levels.main.units.a={"unit":"dot","team":"red","at":[2.5,4.5]}"#);
    let picture = rendered(&shell, "game --tick 40");
    let pixels_per_tile = picture.width() as f32 / 32.0;
    let is_unit =
        |x: f32| picture[((x * pixels_per_tile) as u32, (4.5 * pixels_per_tile) as u32)].0 == [255, 0, 255, 255];
    assert_eq!([2.5, 6.5].map(is_unit), [false, true]);
}

#[test]
fn a_node_has_its_own_colour_until_a_team_holds_it() {
    let shell = Shell::with_game("conquest");
    let has_colour = || rendered(&shell, "game --level duel").pixels().any(|pixel| pixel.0 == [255, 0, 255, 255]);
    shell.ok("set game levels.duel.nodes.3.color=#ff00ff");
    assert!(has_colour());
    shell.ok("set game levels.duel.nodes.3.owner=red");
    assert!(!has_colour());
}
