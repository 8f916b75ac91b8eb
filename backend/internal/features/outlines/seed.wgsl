// Finds the pixels of the mask that have nothing beside them, or another outline's object behind.

@group(0) @binding(4) var mask_depth: texture_depth_2d;
@group(0) @binding(5) var scene_depth: SceneDepth;

// Depths within this share of each other count as equal.
const TIE = 1e-5;

// Those of the fragment.
var<private> own_slot: u32;
var<private> owner: u32;
var<private> depth: f32;

// The loops here are for a CPU driver, which leaves one that no pixel needs, but runs both sides of a branch.
fn owner_at(pixel: vec2i) -> u32 {
    let slot = slot_at(pixel);
    var found = select(0u, owner, slot == own_slot);
    for (var more = slot != 0u && slot != own_slot; more; more = false) {
        found = style_of(slot).x;
    }
    return found;
}

fn covers(pixel: vec2i) -> bool {
    return owner_at(pixel) == owner;
}

// Returns 1 if nothing is at a pixel beside the fragment, 2 if an object behind it is, and otherwise 0.
fn opening(pixel: vec2i, slot: u32) -> u32 {
    var open = u32(slot == 0u);
    for (var more = slot != 0u && slot != own_slot; more; more = false) {
        let other = style_of(slot).x;
        let ahead = depth - textureLoad(mask_depth, within(pixel), 0);
        open = 2u * u32(other != owner && select(ahead > 0.0, owner < other, abs(ahead) <= TIE * depth));
    }
    return open;
}

// Follows the border from a pixel while it runs straight. It returns how far that is, and whether the
// border then steps out by one, 1, or in by one, -1, or does neither.
fn run(pixel: vec2i, along: vec2i, out: vec2i) -> vec2f {
    var steps = 0;
    var level = true;
    var higher = false;
    while steps <= RUN && level && !higher {
        steps++;
        level = covers(pixel + along * steps);
        higher = covers(pixel + along * steps + out);
    }
    let next = covers(pixel + along * steps + out * select(-1, 2, higher));
    let turn = select(-f32(next), f32(!next), higher);
    return vec2f(f32(steps) - 0.5, select(turn, 0.0, steps > RUN));
}

// How far beyond the pixel's side the true border is, judging by the steps at both ends of its run.
fn shift_of(pixel: vec2i, out: vec2i) -> f32 {
    let before = run(pixel, -out.yx, out);
    let after = run(pixel, out.yx, out);
    let lean = (before.x - after.x) / (before.x + after.x);
    // A seed stands for a disc, which must touch a slanted border and not cross it.
    let slant = length(vec2f(1.0, f32(before.y * after.y < 0.0) / (before.x + after.x))) - 1.0;
    // Sixteenths stay exact in a way, and keep the seed within its pixel.
    return clamp(round(8.0 * (abs(lean) * select(before.y, after.y, lean > 0.0) - slant)), -7.0, 7.0) / 16.0;
}

// With four samples, it takes the farthest.
fn scene_depth_at(pixel: vec2i) -> f32 {
    var farthest = 1.0;
    for (var sample = 0; sample < select(1, 4, SAMPLED); sample++) {
        farthest = min(farthest, textureLoad(scene_depth, within(pixel), sample));
    }
    return farthest;
}

// Lines on the object must not hide it, so this also looks to both sides of the border, and allows a little.
fn shows(pixel: vec2i, out: vec2i) -> bool {
    let inner = within(pixel - 2 * out);
    let nearest = max(depth, select(0.0, textureLoad(mask_depth, inner, 0), covers(inner)));
    return nearest * (1.0 + TIE + own.slack.x) + own.slack.y >= min(scene_depth_at(pixel), scene_depth_at(pixel + 3 * out));
}

fn seed(pixel: vec2i, beside: vec4u) -> vec4f {
    let style = style_of(own_slot);
    owner = style.x;
    depth = textureLoad(mask_depth, pixel, 0);
    let open = vec4u(
        opening(pixel + vec2i(1, 0), beside.x), opening(pixel + vec2i(0, 1), beside.y),
        opening(pixel - vec2i(1, 0), beside.z), opening(pixel - vec2i(0, 1), beside.w),
    );
    if all(open == vec4u()) {
        return vec4f();
    }
    // At a step two sides are open, and the corners tell which of them the border runs along.
    let sides = vec4i(min(open, vec4u(1u)));
    let rising = i32(covers(pixel - 1)) - i32(covers(pixel + 1));
    let falling = i32(covers(pixel + vec2i(-1, 1))) - i32(covers(pixel + vec2i(1, -1)));
    let slope = abs(2 * (sides.xy - sides.zw) + rising + vec2i(falling, -falling));
    let opens = sides.xy + sides.zw;
    let across = select(opens.x > opens.y, slope.x > slope.y, opens.x == opens.y);
    let out = select(vec2i(0, 2 * sides.y - 1), vec2i(2 * sides.x - 1, 0), across);
    let shift = shift_of(pixel, out);
    let inward = shift < 0.0 || select(opens.y, opens.x, across) == 2;
    let flags = u32(shows(pixel, out)) * SHOWS + u32(any(open == vec4u(2u))) * OVER + u32(inward) * INWARD;
    return vec4f(vec2f(out) * shift, f32(style.w & 0xffffu) * own.scale, f32(flags));
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    own_slot = slot_at(pixel);
    var way = vec4f();
    for (var inside = own_slot != 0u; inside; inside = false) {
        let beside = vec4u(slot_at(pixel + vec2i(1, 0)), slot_at(pixel + vec2i(0, 1)), slot_at(pixel - vec2i(1, 0)), slot_at(pixel - vec2i(0, 1)));
        for (var more = any(beside != vec4u(own_slot)); more; more = false) {
            way = seed(pixel, beside);
        }
    }
    return way;
}
