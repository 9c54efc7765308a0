// One quad covers a layer, and each pixel looks up its own cell: the cost follows the view, not the map.

@group(1) @binding(0) var cells: texture_2d<u32>;
@group(1) @binding(1) var palette: texture_2d<u32>;

struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let size = vec2<f32>(textureDimensions(cells));
    let place: vec2<f32> = clamp(view.origin + corner_of(index) * view.extent, vec2<f32>(0.0), size);
    return Varying(to_clip(place), place);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    let slot: u32 = textureLoad(cells, min(vec2<u32>(in.place), textureDimensions(cells) - 1u), 0).x;
    if slot == 0u {
        return vec4<f32>(0.0);
    }
    let index: u32 = (slot >> 3u) - 1u;
    let entry: vec4<u32> = textureLoad(palette, vec2<u32>(index & 255u, index >> 8u), 0);
    let tint: vec4<f32> = premultiplied(unpack4x8unorm(entry.z));
    if entry.y == 0u {
        return tint;
    }
    var uv: vec2<f32> = fract(in.place);
    uv = select(uv, 1.0 - uv, vec2<bool>((slot & 4u) != 0u, (slot & 2u) != 0u));
    uv = select(uv, uv.yx, (slot & 1u) != 0u);
    let region = vec4<f32>(vec4<u32>(entry.x & 0xffffu, entry.x >> 16u, entry.y & 0xffffu, entry.y >> 16u));
    return tint * sample_picture(region, uv, view.pixels_per_tile, entry.w != 0u);
}
