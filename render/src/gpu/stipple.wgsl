// One picture, stretched over the whole view.

@group(1) @binding(0) var picture: texture_2d<f32>;

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    return Varying(to_clip(view.origin + corner_of(index) * view.extent), corner_of(index));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    return textureSampleLevel(picture, atlas_sampler, in.uv, 0.0);
}
