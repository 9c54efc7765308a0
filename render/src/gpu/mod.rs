//! Draws scenes with wgpu, keeping on the GPU whatever has not changed since the last one.

mod layer;
mod pipelines;
mod textures;

use std::ops::Range;

use glam::Vec2;

use crate::{Quad, Scene, atlas::MIP_LEVELS};
use layer::LayerTextures;
use pipelines::Pipelines;
pub(crate) use textures::texture;
use textures::{AtlasTexture, StippleTexture};

/// `View` in `common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct View {
    origin: [f32; 2],
    extent: [f32; 2],
    pixels_per_tile: f32,
    pixels_per_point: f32,
    atlas_side: f32,
    coarsest_level: f32,
    cell_aspect: f32,
    is_exact: u32,
    padding: [u32; 2],
}

pub struct Renderer {
    pipelines: Pipelines,
    view: wgpu::Buffer,
    atlas: Option<AtlasTexture>,
    layers: Vec<LayerTextures>,
    stipple: Option<StippleTexture>,
    instances: wgpu::Buffer,
    passes: Vec<Pass>,
}

/// One draw call.
enum Pass {
    Quads(Range<u32>),
    /// By its place in `layers`.
    Tiles(usize),
    Stipple,
}

pub(crate) fn buffer(device: &wgpu::Device, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

impl Renderer {
    /// `format` is the target's, and should not be an sRGB one.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        Self {
            pipelines: Pipelines::new(device, format),
            view: buffer(device, size_of::<View>(), wgpu::BufferUsages::UNIFORM),
            atlas: None,
            layers: Vec::new(),
            stipple: None,
            instances: buffer(device, 1024 * size_of::<Quad>(), wgpu::BufferUsages::VERTEX),
            passes: Vec::new(),
        }
    }

    /// Uploads a scene that will fill a viewport of `pixels`.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        pixels: Vec2,
        pixels_per_point: f32,
    ) {
        let view = View {
            origin: scene.origin.into(),
            extent: scene.extent.into(),
            pixels_per_tile: pixels.x / scene.extent.x,
            pixels_per_point,
            atlas_side: scene.atlas.side as f32,
            coarsest_level: (MIP_LEVELS - 1) as f32,
            cell_aspect: scene.cell_aspect,
            is_exact: scene.is_exact.into(),
            padding: [0; 2],
        };
        queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));

        self.atlas.take_if(|atlas| !atlas.fits(&scene.atlas));
        self.atlas
            .get_or_insert_with(|| AtlasTexture::new(device, &self.pipelines, &self.view, &scene.atlas))
            .update(queue, &scene.atlas);

        self.passes.clear();
        // The backdrop and the layers' own quads. The scene's follow them in the buffer.
        let (mut art, mut drawn, mut windows) = (Vec::from_iter(scene.backdrop), 0, 0);
        let mut draw_up_to = |passes: &mut Vec<Pass>, end: usize| {
            passes.extend((drawn < end).then_some(Pass::Quads(drawn as u32..end as u32)));
            drawn = end;
        };
        for layer in scene.layers.iter() {
            layer.add_image(scene, &mut art);
            let (under, points_per_tile) = (art.len(), view.pixels_per_tile / pixels_per_point);
            if let Some(window) = layer.add_tiles(scene, points_per_tile, &mut art) {
                draw_up_to(&mut self.passes, under);
                if windows == self.layers.len() {
                    self.layers.push(LayerTextures::new(device, &self.pipelines, [1; 2], 1));
                }
                self.layers[windows].update(device, queue, &self.pipelines, layer, window);
                self.passes.push(Pass::Tiles(windows));
                windows += 1;
            }
            art.extend(layer.decorations.iter().filter(|quad| quad.is_in(scene)));
        }
        self.layers.truncate(windows);
        draw_up_to(&mut self.passes, art.len());

        let last = self.stipple.take();
        self.stipple =
            scene.stipple.as_ref().map(|stipple| StippleTexture::of(last, device, queue, &self.pipelines, stipple));
        self.passes.push(Pass::Stipple);

        let most = device.limits().max_buffer_size.min(1 << 30) as usize / size_of::<Quad>() / 2;
        let quads = &scene.quads[..scene.quads.len().min(most.saturating_sub(art.len()))];
        draw_up_to(&mut self.passes, art.len() + quads.len());
        let bytes = size_of_val(&*art) + size_of_val(quads);
        if bytes as u64 > self.instances.size() {
            self.instances = buffer(device, bytes / 8 * 12, wgpu::BufferUsages::VERTEX);
        }
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&art));
        queue.write_buffer(&self.instances, size_of_val(&*art) as u64, bytemuck::cast_slice(quads));
    }

    /// Draws the scene that was last prepared, into the pass's viewport.
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(atlas) = &self.atlas else { return };
        pass.set_bind_group(0, &atlas.bind_group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for step in &self.passes {
            let (pipeline, group, instances) = match (step, &self.stipple) {
                (Pass::Quads(instances), _) => (&self.pipelines.quads, None, instances.clone()),
                (Pass::Tiles(index), _) => (&self.pipelines.tiles, Some(&self.layers[*index].bind_group), 0..1),
                (Pass::Stipple, Some(stipple)) => (&self.pipelines.stipple, Some(&stipple.bind_group), 0..1),
                (Pass::Stipple, None) => continue,
            };
            pass.set_pipeline(pipeline);
            group.into_iter().for_each(|group| pass.set_bind_group(1, group, &[]));
            pass.draw(0..4, instances);
        }
    }
}
