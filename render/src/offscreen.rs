//! Draws scenes into images, with no window.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::RgbaImage;
use resvg::tiny_skia::PremultipliedColorU8;
use sandtable_content::{Id, Project};

use crate::{Artist, Renderer, Scene, gpu};

/// What to tell someone whose machine cannot draw.
pub const NO_DRIVER_ADVICE: &str = "Install a graphics driver. A software one will do: on Debian and Ubuntu, \
    `sudo apt install mesa-vulkan-drivers libvulkan1`.";

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A large image is drawn in squares of this side, whose rows are aligned as copies need.
const PIECE: u32 = 2048;
const MAX_PIXELS: u64 = 1 << 28;

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("no graphics driver was found. {NO_DRIVER_ADVICE}")]
    NoDriver,
    #[error("the graphics driver failed: {0}")]
    Driver(String),
    #[error("an image of {0} × {1} pixels is past the limit of {MAX_PIXELS} pixels")]
    TooLarge(u32, u32),
}

fn failed(error: impl ToString) -> RenderError {
    RenderError::Driver(error.to_string())
}

pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
}

impl Offscreen {
    pub fn new() -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))
            .map_err(|_| RenderError::NoDriver)?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(failed)?;
        Ok(Self { renderer: Renderer::new(&device, FORMAT), device, queue })
    }

    /// Draws a level's art alone, at its own pixel size.
    pub fn draw_art(
        &mut self,
        artist: &mut Artist,
        project: &Arc<Project>,
        level: &Id,
    ) -> Result<RgbaImage, RenderError> {
        let ([start, end], cell) = (project.levels[level].art_bounds(), project.levels[level].cell_size());
        let mut scene = Scene::new((start / cell).as_vec2(), ((end - start) / cell).as_vec2());
        scene.is_exact = true;
        artist.draw_art(&mut scene, project, level);
        artist.finish(&mut scene);
        self.draw(scene, (end - start).as_uvec2())
    }

    /// Draws the scene's view at `size` pixels, on a clear background.
    pub fn draw(&mut self, mut scene: Scene, size: UVec2) -> Result<RgbaImage, RenderError> {
        if u64::from(size.x) * u64::from(size.y) > MAX_PIXELS {
            return Err(RenderError::TooLarge(size.x, size.y));
        }
        let (origin, tiles_per_pixel) = (scene.origin, scene.extent / size.as_vec2());
        let mut image = RgbaImage::new(size.x, size.y);
        for y in (0..size.y).step_by(PIECE as usize) {
            for x in (0..size.x).step_by(PIECE as usize) {
                let corner = UVec2::new(x, y);
                let piece = (size - corner).min(UVec2::splat(PIECE));
                (scene.origin, scene.extent) =
                    (origin + corner.as_vec2() * tiles_per_pixel, piece.as_vec2() * tiles_per_pixel);
                self.draw_piece(&scene, corner, piece, &mut image)?;
            }
        }
        Ok(image)
    }

    fn draw_piece(
        &mut self,
        scene: &Scene,
        corner: UVec2,
        size: UVec2,
        image: &mut RgbaImage,
    ) -> Result<(), RenderError> {
        let Self { device, queue, renderer } = self;
        renderer.prepare(device, queue, scene, Vec2::new(size.x as f32, size.y as f32), 1.0);
        let target = gpu::texture(
            device,
            size.into(),
            FORMAT,
            1,
            wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        );
        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = gpu::buffer(device, (stride * size.y) as usize, wgpu::BufferUsages::MAP_READ);

        let mut encoder = device.create_command_encoder(&Default::default());
        let view = &target.create_view(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        };
        renderer.paint(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        }));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &readback, layout },
            target.size(),
        );
        queue.submit([encoder.finish()]);
        // A failure to map shows below, when the range is asked for.
        readback.map_async(wgpu::MapMode::Read, .., |_| {});
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;

        for (y, row) in (corner.y..).zip(readback.get_mapped_range(..).map_err(failed)?.chunks(stride as usize)) {
            let start = (y as usize * image.width() as usize + corner.x as usize) * 4;
            let pixels = (**image)[start..][..size.x as usize * 4].as_chunks_mut().0;
            for (pixel, &[r, g, b, a]) in pixels.iter_mut().zip(row.as_chunks().0) {
                *pixel = match a {
                    // Nearly all are one or the other, and need no division.
                    0 => [0; 4],
                    u8::MAX => [r, g, b, a],
                    _ => PremultipliedColorU8::from_rgba(r.min(a), g.min(a), b.min(a), a)
                        .map(|color| color.demultiply())
                        .map_or([0; 4], |color| [color.red(), color.green(), color.blue(), a]),
                };
            }
        }
        Ok(())
    }
}
