//! The GPU's copies of the atlas and the stipple, brought up to date piece by piece.

use std::sync::Arc;

use super::pipelines::Pipelines;
use crate::{
    atlas::{AtlasContents, MIP_LEVELS, Upload},
    stipple::Stipple,
};

pub(crate) fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    levels: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

pub(super) const SAMPLED: wgpu::TextureUsages =
    wgpu::TextureUsages::TEXTURE_BINDING.union(wgpu::TextureUsages::COPY_DST);

/// Copies `size` texels to `corner` of a level, from rows that lie `stride` bytes apart.
pub(super) fn write(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mip_level: u32,
    [x, y]: [u32; 2],
    [width, height]: [u32; 2],
    stride: u32,
    bytes: &[u8],
) {
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level, origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}

pub(super) fn bind_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: &[wgpu::BindingResource],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(super) struct AtlasTexture {
    pub bind_group: wgpu::BindGroup,
    texture: wgpu::Texture,
    uploaded: Arc<Vec<Arc<Upload>>>,
}

impl AtlasTexture {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines, view: &wgpu::Buffer, atlas: &AtlasContents) -> Self {
        let texture = texture(device, [Self::side(atlas); 2], wgpu::TextureFormat::Rgba8Unorm, MIP_LEVELS, SAMPLED);
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let texture_view = texture.create_view(&Default::default());
        let resources = [
            view.as_entire_binding(),
            wgpu::BindingResource::TextureView(&texture_view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        Self { bind_group: bind_group(device, &pipelines.shared_layout, &resources), texture, uploaded: Arc::default() }
    }

    fn side(atlas: &AtlasContents) -> u32 {
        atlas.side.max(1 << MIP_LEVELS)
    }

    pub fn fits(&self, atlas: &AtlasContents) -> bool {
        self.texture.width() == Self::side(atlas)
    }

    pub fn update(&mut self, queue: &wgpu::Queue, atlas: &AtlasContents) {
        if Arc::ptr_eq(&self.uploaded, &atlas.uploads) {
            return;
        }
        let known =
            self.uploaded.iter().zip(atlas.uploads.iter()).take_while(|(old, new)| Arc::ptr_eq(old, new)).count();
        for upload in &atlas.uploads[known..] {
            for (level, image) in (0..).zip(&upload.levels) {
                write(
                    queue,
                    &self.texture,
                    level,
                    upload.corner.map(|axis| axis >> level),
                    image.dimensions().into(),
                    image.width() * 4,
                    image,
                );
            }
        }
        self.uploaded = atlas.uploads.clone();
    }
}

pub(super) struct StippleTexture {
    pub bind_group: wgpu::BindGroup,
    texture: wgpu::Texture,
}

impl StippleTexture {
    /// Uploads a stipple, into the last one's texture if that has its size.
    pub fn of(
        last: Option<Self>,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        pipelines: &Pipelines,
        stipple: &Stipple,
    ) -> Self {
        let size = stipple.size.as_uvec2().to_array();
        let own = last.filter(|last| [last.texture.width(), last.texture.height()] == size).unwrap_or_else(|| {
            let texture = texture(device, size, wgpu::TextureFormat::Rgba8Unorm, 1, SAMPLED);
            let view = texture.create_view(&Default::default());
            Self {
                bind_group: bind_group(device, &pipelines.stipple_layout, &[wgpu::BindingResource::TextureView(&view)]),
                texture,
            }
        });
        write(queue, &own.texture, 0, [0, 0], size, size[0] * 4, stipple.pixels.as_flattened());
        own
    }
}
