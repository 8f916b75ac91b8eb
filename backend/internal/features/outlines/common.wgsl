// What every pass has. Each draws rectangles, which are given in the pixels of the mask.

struct Pass {
    // A scale and an offset, into clip space.
    to_clip: vec4f,
    // The first and the last pixel of the viewport.
    bounds: vec4i,
    jump: i32,
    // How many tiles away from a border its outline may be.
    tiles: i32,
    // How much nearer something must be to hide a border: a share of its depth, and a depth.
    slack: vec2f,
    // From a style's width to the mask's pixels.
    scale: f32,
    // How many pixels along an axis the rectangles go beyond a border.
    reach: f32,
    // How far outside its outline a way may be, and still be of use to the later jumps.
    spare: f32,
}

@group(0) @binding(0) var<uniform> own: Pass;
// A texel is one more than the slot of an object's record, or zero.
@group(0) @binding(1) var mask: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
}

// A rectangle is two triangles, and each of their vertices has all of it.
fn corner_of(rectangle: vec4f, index: u32) -> Corner {
    let at = select(rectangle.xy, rectangle.zw, ((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u)) == vec2u(1u));
    return Corner(vec4f(at * own.to_clip.xy + own.to_clip.zw, 0.0, 1.0), at);
}

// An object goes on beyond the viewport, so that it has no outline along that.
fn within(pixel: vec2i) -> vec2i {
    return clamp(pixel, own.bounds.xy, own.bounds.zw);
}

fn slot_at(pixel: vec2i) -> u32 {
    return pack4x8unorm(textureLoad(mask, within(pixel), 0));
}
