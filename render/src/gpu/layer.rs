//! The GPU's copy of the part of a tile layer that is in view.

use std::sync::Arc;

use sandtable_content::{art::AutoTiler, tiles::TileLayer};

use super::{
    buffer,
    pipelines::Pipelines,
    textures::{SAMPLED, bind_group, texture, write},
};
use crate::{
    layers::{LayerDraw, PaletteEntry},
    window::Window,
};

/// `tiles.wgsl` splits a palette index into a row and a column by this.
const PALETTE_WIDTH: u32 = 256;

/// `Placement` in `tiles.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Placement {
    corner: [f32; 2],
    cells: [f32; 2],
    texels: [f32; 2],
    texels_per_cell: f32,
    padding: f32,
}

pub(super) struct LayerTextures {
    pub bind_group: wgpu::BindGroup,
    cells: wgpu::Texture,
    palette: wgpu::Texture,
    placement: wgpu::Buffer,
    /// What `cells` was read from.
    read: Option<(Window, TileLayer, Option<Arc<AutoTiler>>)>,
    entries: Vec<PaletteEntry>,
}

impl LayerTextures {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines, texels: [u32; 2], palette_rows: u32) -> Self {
        let cells = texture(device, texels, wgpu::TextureFormat::R32Uint, 1, SAMPLED);
        let palette = texture(device, [PALETTE_WIDTH, palette_rows], wgpu::TextureFormat::Rgba32Uint, 1, SAMPLED);
        let placement = buffer(device, size_of::<Placement>(), wgpu::BufferUsages::UNIFORM);
        let views = [&cells, &palette].map(|texture| texture.create_view(&Default::default()));
        let [cells_view, palette_view] = views.each_ref().map(wgpu::BindingResource::TextureView);
        let resources = [cells_view, palette_view, placement.as_entire_binding()];
        let bind_group = bind_group(device, &pipelines.layer_layout, &resources);
        Self { bind_group, cells, palette, placement, read: None, entries: Vec::new() }
    }

    pub fn update(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipelines: &Pipelines,
        layer: &LayerDraw,
        window: Window,
    ) {
        let (texels, rows) = (window.texels(), (layer.sprites.len() as u32).div_ceil(PALETTE_WIDTH));
        let room = glam::uvec2(self.cells.width(), self.cells.height());
        if texels.cmpgt(room).any() || rows > self.palette.height() {
            *self = Self::new(device, pipelines, texels.max(room).into(), rows * 2);
        }
        let placement = Placement {
            corner: (window.start.as_vec2() + layer.offset).into(),
            cells: (window.end - window.start).as_vec2().into(),
            texels: texels.as_vec2().into(),
            texels_per_cell: window.cells_per_texel().recip(),
            padding: 0.0,
        };
        queue.write_buffer(&self.placement, 0, bytemuck::bytes_of(&placement));

        let auto_tiler = layer.auto_tiler.clone().filter(|_| window.is_bordered);
        let is_current = self.read.as_ref().is_some_and(|(known, tiles, auto)| {
            *known == window
                && auto.as_ref().map(Arc::as_ptr) == auto_tiler.as_ref().map(Arc::as_ptr)
                && tiles.shares_all(&layer.tiles)
        });
        if !is_current {
            write(
                queue,
                &self.cells,
                0,
                [0, 0],
                texels.into(),
                texels.x * 4,
                bytemuck::cast_slice(&window.read(layer)),
            );
            self.read = Some((window, layer.tiles.clone(), auto_tiler));
        }
        if !layer.sprites.iter().map(|sprite| &sprite.entry).eq(&self.entries) {
            self.entries = layer.sprites.iter().map(|sprite| sprite.entry).collect();
            for (row, entries) in (0..).zip(self.entries.chunks(PALETTE_WIDTH as usize)) {
                let bytes: &[u8] = bytemuck::cast_slice(entries);
                write(queue, &self.palette, 0, [0, row], [entries.len() as u32, 1], bytes.len() as u32, bytes);
            }
        }
    }
}
