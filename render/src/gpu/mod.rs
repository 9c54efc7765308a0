//! Draws scenes with wgpu, keeping on the GPU whatever has not changed since the last one.

mod pipelines;
mod textures;

use glam::Vec2;

use crate::{Quad, Scene, atlas::MIP_LEVELS};
use pipelines::Pipelines;
pub(crate) use textures::texture;
use textures::{AtlasTexture, LayerTextures, StippleTexture};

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
}

pub struct Renderer {
    pipelines: Pipelines,
    view: wgpu::Buffer,
    atlas: Option<AtlasTexture>,
    layers: Vec<LayerTextures>,
    stipple: Option<StippleTexture>,
    instances: wgpu::Buffer,
    /// How many of the instances go under the tile layers, and how many there are.
    counts: [u32; 2],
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
            counts: [0; 2],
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
        };
        queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));

        self.atlas.take_if(|atlas| !atlas.fits(&scene.atlas));
        self.atlas
            .get_or_insert_with(|| AtlasTexture::new(device, &self.pipelines, &self.view, &scene.atlas))
            .update(queue, &scene.atlas);

        let mut kept = std::mem::take(&mut self.layers);
        for layer in scene.layers.iter() {
            // Hiding or moving one layer must not upload the others again.
            let same = kept.iter().position(|textures| textures.fits(layer) && textures.shares_palette(layer));
            let reused =
                same.or_else(|| kept.iter().position(|textures| textures.fits(layer))).map(|index| kept.remove(index));
            self.layers
                .push_mut(reused.unwrap_or_else(|| LayerTextures::new(device, &self.pipelines, layer)))
                .update(queue, layer);
        }

        let last = self.stipple.take();
        self.stipple =
            scene.stipple.as_ref().map(|stipple| StippleTexture::of(last, device, queue, &self.pipelines, stipple));

        let most = device.limits().max_buffer_size.min(1 << 30) as usize / size_of::<Quad>() / 2;
        let parts = [scene.backdrop.as_slice(), &scene.quads[..scene.quads.len().min(most)]];
        self.counts = [parts[0].len() as u32, (parts[0].len() + parts[1].len()) as u32];
        let bytes = self.counts[1] as usize * size_of::<Quad>();
        if bytes as u64 > self.instances.size() {
            self.instances = buffer(device, bytes * 3 / 2, wgpu::BufferUsages::VERTEX);
        }
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(parts[0]));
        queue.write_buffer(&self.instances, size_of_val(parts[0]) as u64, bytemuck::cast_slice(parts[1]));
    }

    /// Draws the scene that was last prepared, into the pass's viewport.
    pub fn paint(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(atlas) = &self.atlas else { return };
        pass.set_bind_group(0, &atlas.bind_group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.set_pipeline(&self.pipelines.quads);
        pass.draw(0..4, 0..self.counts[0]);
        pass.set_pipeline(&self.pipelines.tiles);
        for layer in &self.layers {
            pass.set_bind_group(1, &layer.bind_group, &[]);
            pass.draw(0..4, 0..1);
        }
        if let Some(stipple) = &self.stipple {
            pass.set_pipeline(&self.pipelines.stipple);
            pass.set_bind_group(1, &stipple.bind_group, &[]);
            pass.draw(0..4, 0..1);
        }
        pass.set_pipeline(&self.pipelines.quads);
        pass.draw(0..4, self.counts[0]..self.counts[1]);
    }
}
