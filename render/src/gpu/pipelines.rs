//! The pipelines: tile layers, a stipple, and instanced quads.

use crate::Quad;

pub(super) struct Pipelines {
    pub tiles: wgpu::RenderPipeline,
    pub quads: wgpu::RenderPipeline,
    pub stipple: wgpu::RenderPipeline,
    pub stipple_layout: wgpu::BindGroupLayout,
    /// The view, the atlas and its sampler.
    pub shared_layout: wgpu::BindGroupLayout,
    /// A layer's cells, palette and placement.
    pub layer_layout: wgpu::BindGroupLayout,
}

fn layout(device: &wgpu::Device, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &(0..).zip(types).map(entry).collect::<Vec<_>>(),
    })
}

fn texture(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let shared_layout = layout(
            device,
            &[
                uniform,
                texture(wgpu::TextureSampleType::Float { filterable: true }),
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ],
        );
        let integers = texture(wgpu::TextureSampleType::Uint);
        let layer_layout = layout(device, &[integers, integers, uniform]);
        let stipple_layout = layout(device, &[texture(wgpu::TextureSampleType::Float { filterable: true })]);
        let pipeline = |label: &str,
                        source: &str,
                        groups: &[Option<&wgpu::BindGroupLayout>],
                        buffers: &[Option<wgpu::VertexBufferLayout>]| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("common.wgsl"), source].concat().into());
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(label),
                bind_group_layouts: groups,
                immediate_size: 0,
            });
            let target = wgpu::ColorTargetState {
                format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(label),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("vertex"),
                    buffers,
                    compilation_options: Default::default(),
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some("fragment"),
                    targets: &[Some(target)],
                    compilation_options: Default::default(),
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: wgpu::MultisampleState::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Quad>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Float32, 6 => Uint32, 7 => Uint16x4,
            ],
        };
        Self {
            tiles: pipeline("tiles", include_str!("tiles.wgsl"), &[Some(&shared_layout), Some(&layer_layout)], &[]),
            quads: pipeline("quads", include_str!("quads.wgsl"), &[Some(&shared_layout)], &[Some(instances)]),
            stipple: pipeline(
                "stipple",
                include_str!("stipple.wgsl"),
                &[Some(&shared_layout), Some(&stipple_layout)],
                &[],
            ),
            stipple_layout,
            shared_layout,
            layer_layout,
        }
    }
}
