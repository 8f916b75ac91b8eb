// Finds the pixels of the mask that have nothing beside them, or another outline's object behind.

@group(0) @binding(4) var mask_depth: texture_depth_2d;
@group(0) @binding(5) var scene_depth: SceneDepth;

// Depths within this share of each other count as equal.
const TIE = 1e-5;

// Those of the fragment, and whether its border lies over another outline's object.
var<private> owner: u32;
var<private> depth: f32;
var<private> over: bool;

// Along a border with nothing beyond it, any object counts. The loops that run once are for a CPU
// driver, which leaves one that no pixel needs, but runs both sides of a branch.
fn covers(pixel: vec2i) -> bool {
    let slot = slot_at(pixel);
    var covered = slot != 0u;
    for (var more = over && covered; more; more = false) {
        covered = style_of(slot).x == owner;
    }
    return covered;
}

// Reports whether the object at a pixel is another outline's, and lies behind the fragment.
fn behind(pixel: vec2i, slot: u32) -> bool {
    let other = style_of(slot).x;
    let ahead = depth - textureLoad(mask_depth, within(pixel), 0);
    return other != owner && select(ahead > 0.0, owner < other, abs(ahead) <= TIE * depth);
}

// Returns 1 if the border is further out than a pixel, -1 if it is further in, and otherwise 0.
fn step_at(pixel: vec2i, out: vec2i) -> i32 {
    return select(i32(covers(pixel)) - 1, 1, covers(pixel + out));
}

// Reports whether a step goes on for more than a pixel. That is a corner, which says nothing of the slope.
fn is_corner(pixel: vec2i, out: vec2i, step: i32) -> bool {
    return step != 0 && covers(pixel + out * select(-1, 2, step > 0)) == (step > 0);
}

// Follows the border from a pixel while it runs level, or diagonally. It returns how far out each step
// goes, how many go so, and how much further out the next one does, if that is known.
fn run(pixel: vec2i, along: vec2i, out: vec2i) -> vec3f {
    let slope = step_at(pixel + along, out);
    let stride = along + out * slope;
    let ends = is_corner(pixel + along, out, slope);
    var steps = 0;
    var turn = 0;
    while steps < RUN && turn == 0 && !ends {
        steps++;
        turn = step_at(pixel + stride * (steps + 1), out);
    }
    return vec3f(vec3i(slope, steps, select(turn, 0, is_corner(pixel + stride * (steps + 1), out, turn))));
}

// How far beyond the pixel's side the true border is, judging by the turns at both ends of its run.
fn shift_of(pixel: vec2i, out: vec2i) -> f32 {
    let a = run(pixel, -out.yx, out);
    let b = run(pixel, out.yx, out);
    let first = a.y > b.y || (a.y == b.y && abs(a.x) <= abs(b.x));
    let longer = select(b, a, first);
    var shorter = select(a, b, first);
    // Where the two sides' slopes differ, the pixel is at the end of the longer one's run.
    let bend = shorter.x + longer.x;
    shorter = select(vec3f(0.0, 0.0, select(0.0, bend, abs(bend) == 1.0 && shorter.y > 0.0)), shorter, bend == 0.0);
    let span = longer.y + shorter.y + 1.0;
    let beyond = (longer.y - shorter.y) / span * shorter.z / 2.0;
    // A seed stands for a disc, which must touch a slanted border and not cross it.
    let slope = longer.x * min(longer.y, 1.0) + f32(longer.z * shorter.z < 0.0) * longer.z / span;
    let slant = (length(vec2f(1.0, slope)) - 1.0) / 2.0;
    // Sixteenths stay exact in a way, and keep the seed within its pixel.
    return clamp(round(16.0 * (beyond - slant)), -7.0, 7.0) / 16.0;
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

// Open says which sides have the border.
fn seed(pixel: vec2i, open: vec4<bool>, width: f32) -> vec4f {
    // At a step two sides are open, and the corners tell which of them the border runs along.
    let sides = vec4i(open);
    let rising = i32(covers(pixel - 1)) - i32(covers(pixel + 1));
    let falling = i32(covers(pixel + vec2i(-1, 1))) - i32(covers(pixel + vec2i(1, -1)));
    let slope = abs(2 * (sides.xy - sides.zw) + rising + vec2i(falling, -falling));
    let opens = sides.xy + sides.zw;
    let across = select(opens.x > opens.y, slope.x > slope.y, opens.x == opens.y);
    let out = select(vec2i(0, 2 * sides.y - 1), vec2i(2 * sides.x - 1, 0), across);
    let shift = shift_of(pixel, out);
    let inward = shift < 0.0 || select(opens.y, opens.x, across) == 2;
    let flags = u32(shows(pixel, out)) * SHOWS + u32(over) * OVER + u32(inward) * INWARD;
    return vec4f(vec2f(out) * shift, width, f32(flags));
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    let slot = slot_at(pixel);
    let beside = vec4u(slot_at(pixel + vec2i(1, 0)), slot_at(pixel + vec2i(0, 1)), slot_at(pixel - vec2i(1, 0)), slot_at(pixel - vec2i(0, 1)));
    let style = style_of(slot);
    owner = style.x;
    depth = textureLoad(mask_depth, pixel, 0);
    var open = beside == vec4u();
    let other = !open & (beside != vec4u(slot));
    for (var more = slot != 0u && any(other); more; more = false) {
        open |= other & vec4(
            behind(pixel + vec2i(1, 0), beside.x), behind(pixel + vec2i(0, 1), beside.y),
            behind(pixel - vec2i(1, 0), beside.z), behind(pixel - vec2i(0, 1), beside.w),
        );
        over = any(open & other);
    }
    var way = vec4f();
    if slot != 0u && any(open) {
        way = seed(pixel, open, f32(style.w & 0xffffu) * own.scale);
    }
    return texel_of(way);
}
