// Instanced shapes and sprites. A shape is its distance function, so it is smooth at any zoom.

const ELLIPSE: u32 = 0u;
const BOX: u32 = 1u;
const DIAMOND: u32 = 2u;
const TRIANGLE: u32 = 3u;
const DRAWING: u32 = 4u;
const PIXEL_ART: u32 = 5u;
const GRID: u32 = 6u;
const IN_ART: u32 = 8u;

struct Instance {
    @location(0) centre: vec2<f32>,
    @location(1) half_size: vec2<f32>,
    @location(2) axis: vec2<f32>,
    @location(3) fill: vec4<f32>,
    @location(4) outline: vec4<f32>,
    @location(5) outline_width: f32,
    @location(6) form: u32,
    @location(7) region: vec4<u32>,
}

// Lengths here are in pixels, from the quad's centre.
struct Varying {
    @builtin(position) clip: vec4<f32>,
    @location(0) local: vec2<f32>,
    // Half the size, then half the outline's width.
    @location(1) @interpolate(flat, either) extent: vec3<f32>,
    @location(2) @interpolate(flat, either) fill: vec4<f32>,
    // A shape's outline, or a sprite's region.
    @location(3) @interpolate(flat, either) detail: vec4<f32>,
    @location(4) @interpolate(flat, either) form: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Instance) -> Varying {
    let form: u32 = quad.form & ~IN_ART;
    let is_shape: bool = form < DRAWING;
    let half_size: vec2<f32> = abs(quad.half_size) * view.pixels_per_tile;
    let half_outline: f32 = quad.outline_width * view.pixels_per_point * 0.5;
    let local: vec2<f32> = (corner_of(index) * 2.0 - 1.0) * (half_size + select(0.0, half_outline + 0.5, is_shape));
    let offset: vec2<f32> = select(local, -local, quad.half_size < vec2<f32>(0.0)) / view.pixels_per_tile;
    let stretch = vec2<f32>(1.0, select(view.cell_aspect, 1.0, form == quad.form));
    let place: vec2<f32> = quad.centre + stretch * (offset.x * quad.axis + offset.y * vec2<f32>(-quad.axis.y, quad.axis.x));
    let detail: vec4<f32> = select(vec4<f32>(quad.region), premultiplied(quad.outline), is_shape);
    return Varying(to_clip(place), local, vec3<f32>(half_size, half_outline), premultiplied(quad.fill), detail, quad.form);
}

fn distance_to_edge(form: u32, at: vec2<f32>, half_size: vec2<f32>) -> f32 {
    let folded: vec2<f32> = abs(at);
    switch form {
        case ELLIPSE: { return length(at) - half_size.x; }
        case DIAMOND: { return (folded.x + folded.y - half_size.x) * 0.7071; }
        case TRIANGLE: { return max(-at.x - half_size.x, (at.x + 2.0 * folded.y - half_size.x) * 0.4472); }
        default: { return max(folded.x - half_size.x, folded.y - half_size.y); }
    }
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4<f32> {
    let half_size: vec2<f32> = in.extent.xy;
    if in.form == GRID {
        let within: vec2<f32> = fract((in.local + half_size) / view.pixels_per_tile) * view.pixels_per_tile;
        let on_line: f32 = step(min(within.x, within.y), view.pixels_per_point);
        return in.fill * on_line * smoothstep(5.0, 14.0, view.pixels_per_tile / view.pixels_per_point);
    }
    if in.form >= DRAWING {
        return in.fill * sample_picture(in.detail, in.local / half_size * 0.5 + 0.5, half_size * 2.0, (in.form & ~IN_ART) == PIXEL_ART, in.form > IN_ART);
    }
    let distance: f32 = distance_to_edge(in.form, in.local, half_size);
    let outline: vec4<f32> = in.detail * saturate(in.extent.z + 0.5 - abs(distance));
    return outline + in.fill * saturate(0.5 - distance) * (1.0 - outline.a);
}
