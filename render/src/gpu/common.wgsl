// Shared by all pipelines. Colours are multiplied by their alpha and blended as they are stored.

struct View {
    origin: vec2<f32>,
    extent: vec2<f32>,
    pixels_per_tile: f32,
    pixels_per_point: f32,
    atlas_side: f32,
    coarsest_level: f32,
    cell_aspect: f32,
    is_exact: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;

fn to_clip(place: vec2<f32>) -> vec4<f32> {
    let share = (place - view.origin) / view.extent;
    return vec4<f32>(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.0, 1.0);
}

// A corner of a triangle strip's unit square.
fn corner_of(vertex: u32) -> vec2<f32> {
    return vec2<f32>(f32(vertex & 1u), f32(vertex >> 1u));
}

fn premultiplied(color: vec4<f32>) -> vec4<f32> {
    return vec4<f32>(color.rgb * color.a, color.a);
}

// `region` is the picture's corner and size in the atlas, and `pixels` its size on screen.
// `is_free` is for a picture that is not fitted to a cell.
fn sample_picture(region: vec4<f32>, uv: vec2<f32>, pixels: vec2<f32>, is_pixel_art: bool, is_free: bool) -> vec4<f32> {
    let pixels_per_texel: vec2<f32> = pixels / region.zw;
    var texel: vec2<f32> = uv * region.zw;
    var level: f32 = clamp(round(-log2(max(pixels_per_texel.x, pixels_per_texel.y)) - 0.25), 0.0, view.coarsest_level);
    if is_pixel_art && is_free && view.is_exact != 0u {
        level = 0.0;
    } else if is_pixel_art && level == 0.0 {
        // Blends only across the one screen pixel where two texels meet.
        let seam: vec2<f32> = round(texel);
        texel = seam + clamp((texel - seam) * max(pixels_per_texel, vec2<f32>(1.0)), vec2<f32>(-0.5), vec2<f32>(0.5));
    }
    // Staying half a texel inside keeps the neighbours in the atlas from bleeding in.
    let inset: vec2<f32> = min(vec2<f32>(0.5 * exp2(level)), region.zw * 0.5);
    texel = max(min(texel, region.zw - inset), vec2<f32>(0.5 * exp2(level)));
    return textureSampleLevel(atlas, atlas_sampler, (region.xy + texel) / view.atlas_side, level);
}
