// One quad covers the part of a layer that is in view, and each pixel looks up its own cell.

struct Placement {
    corner: vec2<f32>,
    cells: vec2<f32>,
    texels: vec2<f32>,
    texels_per_cell: f32,
}

// A texel holds three bits of flips, a look, and from bit 20 the look beneath it. Looks count from 1.
@group(1) @binding(0) var cells: texture_2d<u32>;
@group(1) @binding(1) var palette: texture_2d<u32>;
@group(1) @binding(2) var<uniform> placement: Placement;

struct Varying {
    @builtin(position) clip: vec4<f32>,
    // In cells from the placement's corner.
    @location(0) place: vec2<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let corner: vec2<f32> = view.origin - placement.corner + corner_of(index) * view.extent;
    let place: vec2<f32> = clamp(corner, vec2<f32>(0.0), placement.cells);
    return Varying(to_clip(place + placement.corner), place);
}

fn color_of(look: u32, uv: vec2<f32>) -> vec4<f32> {
    let index: u32 = look - 1u;
    let entry: vec4<u32> = textureLoad(palette, vec2<u32>(index & 255u, index >> 8u), 0);
    let tint: vec4<f32> = premultiplied(unpack4x8unorm(entry.z));
    if entry.y == 0u {
        return tint;
    }
    let region = vec4<f32>(vec4<u32>(entry.x & 0xffffu, entry.x >> 16u, entry.y & 0xffffu, entry.y >> 16u));
    return tint * sample_picture(region, uv, vec2<f32>(view.pixels_per_tile), entry.w != 0u, false);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    let texel: u32 = textureLoad(cells, vec2<u32>(min(in.place * placement.texels_per_cell, placement.texels - 1.0)), 0).x;
    var uv: vec2<f32> = fract(in.place);
    uv = select(uv, 1.0 - uv, vec2<bool>((texel & 4u) != 0u, (texel & 2u) != 0u));
    uv = select(uv, uv.yx, (texel & 1u) != 0u);
    // A loop, since a software driver would run both sides of a branch for every pixel.
    var color = vec4<f32>(0.0);
    var look: u32 = (texel & 0xfffffu) >> 3u;
    var beneath: u32 = texel >> 20u;
    while look != 0u {
        color += color_of(look, uv) * (1.0 - color.a);
        look = select(beneath, 0u, color.a >= 1.0);
        beneath = 0u;
    }
    return color;
}
