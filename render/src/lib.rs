//! What is seen. An [`Artist`] describes a level or a match as a [`Scene`], and a [`Renderer`]
//! draws that with wgpu: into the editor's viewport, or through [`Offscreen`] into an image.

mod artist;
mod atlas;
mod camera;
mod dungeon;
mod flash;
mod game;
mod gpu;
mod graph;
mod layers;
mod level;
mod offscreen;
mod pictures;
mod scene;
mod stipple;
mod window;
mod world;

pub use artist::Artist;
pub use camera::Camera;
pub use dungeon::draw_door;
pub use flash::Flash;
pub use gpu::Renderer;
pub use graph::Chart;
pub use level::{MARKER_RADIUS, Marker, draw_marker, draw_markers};
pub use offscreen::{NO_DRIVER_ADVICE, Offscreen, RenderError};
pub use pictures::Pictures;
pub use sandtable_content::art::Picture;
pub use scene::{Quad, Scene};
pub use world::CROWD;
