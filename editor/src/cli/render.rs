//! `sandtable render`: a level, or a moment of a match, as a PNG.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::{UVec2, Vec2};
use sandtable_render::{Artist, Offscreen, Scene};
use sandtable_sim::Ticks;

use super::{
    outputs::require_extension,
    run::{Match, play},
};

/// A picture that is not of the art alone is scaled so that its longer side is about this.
const PICTURE_SIDE: f32 = 1600.0;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    game: Match,
    /// Play this many ticks first
    #[arg(long, default_value_t = 0, conflicts_with = "art_only")]
    tick: u32,
    /// Draw only the art, at its own pixel size, on a clear background
    #[arg(long)]
    art_only: bool,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
}

pub(super) fn render(arguments: &Arguments) -> Result<()> {
    require_extension(&arguments.output, "png", "the picture is a PNG")?;
    let (mut playtest, _) = arguments.game.start()?;
    let mut offscreen = Offscreen::new()?;
    play(&mut playtest, Ticks(arguments.tick), None, |_| Ok(()))?;
    let rules = playtest.rules();
    let (project, level) = (&rules.project, &rules.project.levels[&rules.level]);
    let mut artist = Artist::default();
    let image = if arguments.art_only {
        offscreen.draw_art(&mut artist, project, &rules.level)?
    } else {
        let cells = UVec2::from(level.cells());
        let mut scene = Scene::new(Vec2::ZERO, cells.as_vec2());
        artist.draw_match(&mut scene, &playtest, 1.0);
        offscreen.draw(scene, cells * (PICTURE_SIDE / cells.max_element() as f32).clamp(1.0, 64.0) as u32)?
    };
    artist.pictures.failures().for_each(|failure| eprintln!("warning: {failure}"));
    image
        .save_with_format(&arguments.output, image::ImageFormat::Png)
        .with_context(|| arguments.output.display().to_string())
}
