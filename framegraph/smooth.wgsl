// Antialiases a picture that has one sample a pixel. Along each axis, a pixel takes a share of the
// neighbour that differs most: by its place on a stair, which a walk along the edge finds, or a
// guess if it is a speck, a corner or a thin line. The numbers were fitted to supersampled scenes.

// Package framegraph declares REACH, which is how far an edge is followed each way, and ENCODED,
// which says that the source holds sRGB. A CPU driver reads that several times faster as it is.
var source: texture_2d<f32>;

// An edge of this many pixels with no stair is straight.
const STRAIGHT = 4.0;

fn load(at: vec2i) -> vec4f {
    let first = max(vec2i(view.viewport.xy), vec2i());
    let last = min(vec2i(view.viewport.xy + view.viewport.zw), vec2i(textureDimensions(source))) - 1;
    return textureLoad(source, clamp(at, first, last), 0);
}

// In these units, equal steps look about equal.
fn seen(texel: vec4f) -> vec4f {
    return select(sqrt(saturate(texel)), texel, ENCODED);
}

// This is near enough for what a neighbour adds.
fn rough_light(texel: vec4f) -> vec4f {
    return select(texel, vec4f(texel.rgb * texel.rgb * (0.7 + 0.3 * texel.rgb), texel.a), ENCODED);
}

struct Edge {
    // The way to the neighbour across it.
    toward: vec2i,
    // How much more light that neighbour has than this pixel, and how much the one opposite has.
    across: vec4f,
    behind: vec4f,
    // How different those two look, and how much brighter.
    contrasts: vec2f,
    brighter: vec2f,
    // A dot product with this says how much a colour is like that neighbour's, from 0 to 1.
    likeness: vec4f,
    // These go from 0 to 1. A shadow's rim or a filtered texture is smooth already, and is not sharp.
    strong: f32,
    sharp: f32,
    thin: f32,
}

fn find_edge(at: vec2i, own: vec4f, middle: vec4f, axis: vec2i) -> Edge {
    let a = load(at + axis);
    let b = load(at - axis);
    let to_a = seen(a) - middle;
    let to_b = seen(b) - middle;
    let is_a = dot(to_a, to_a) > dot(to_b, to_b);
    let step = select(to_b, to_a, is_a);
    let back = select(to_a, to_b, is_a);
    let toward = select(-axis, axis, is_a);
    let likeness = step / max(dot(step, step), 1e-9);
    let behind = dot(back, likeness);
    let beyond = dot(seen(load(at + 2 * toward)) - middle, likeness) - 1.0;
    let strong = saturate((length(step) - 0.03) / 0.05);
    return Edge(
        toward, rough_light(select(b, a, is_a)) - rough_light(own), rough_light(select(a, b, is_a)) - rough_light(own),
        vec2f(length(step), length(back)), vec2f(step.r + step.g + step.b, back.r + back.g + back.b),
        likeness, strong, strong * saturate(1.0 + 1.5 * min(behind, 0.0) - 2.0 * max(beyond, 0.0)), strong * saturate(behind));
}

// Ends are how far the edge runs each way, negative where it leaves this pixel's row for the next.
fn stair_share(ends: vec2f) -> f32 {
    let shares = select(vec2f(), 0.5 - ends / (abs(ends.x) + abs(ends.y)), ends > vec2f());
    return max(max(shares.x, shares.y), 0.0);
}

// Returns what an edge adds to the pixel, given the contrasts along the other axis.
fn blend(edge: Edge, ends: vec2f, stair: f32, beside: vec2f) -> vec4f {
    let busy = saturate(beside / max(edge.contrasts.x, 1e-5));
    let guess = vec2f(0.055 * (1.0 - 0.9 * busy.x), 0.055) * edge.thin + vec2f(0.04 * busy.x + 0.025 * busy.y, 0.015 * busy.x) * edge.sharp;
    // An edge that runs straight from corner to corner may be exactly where it is drawn.
    let doubt = f32(max(ends.x, ends.y) > 0.0 || ends.x + ends.y > -STRAIGHT);
    // A little of a bright neighbour shows more than a little of a dark one, so a wrong guess at it costs more.
    let care = max(1.0 - 0.23 * edge.brighter, vec2f(0.3));
    // A long stair is surely a straight edge, and a short one may not be.
    let sure = saturate((abs(ends.x) + abs(ends.y) - 3.0) / 5.0);
    let shares = max(vec2f(stair * mix(0.7 * care.x, 1.0, sure), 0.0), guess * doubt * care);
    return shares.x * edge.across + shares.y * edge.behind;
}

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy);
    let own = load(at);
    let middle = seen(own);
    let row = find_edge(at, own, middle, vec2i(0, 1));
    let column = find_edge(at, own, middle, vec2i(1, 0));

    // One loop takes all four walks, since a CPU driver runs every loop at least once, and every branch.
    var ends = vec4f(-0.5);
    var walk = select(2, 0, row.sharp > 0.0);
    let walks = select(2, 4, column.sharp > 0.0);
    var steps = 1;
    while walk < walks {
        let toward = select(column.toward, row.toward, walk < 2);
        let likeness = select(column.likeness, row.likeness, walk < 2);
        let there = at + toward.yx * select(steps, -steps, (walk & 1) == 1);
        let near = dot(seen(load(there)) - middle, likeness);
        let far = dot(seen(load(there + toward)) - middle, likeness);
        let ended = far - near < 0.5;
        // Where it leaves the row by more than a pixel, it has a corner and no stair.
        let stair = ended && near + far > 1.0 && dot(seen(load(there - toward)) - middle, likeness) < 0.75;
        ends = select(ends, vec4f((f32(steps) - 0.5) * select(-1.0, 1.0, stair)), vec4i(walk) == vec4i(0, 1, 2, 3));
        let done = ended || steps == REACH;
        walk += i32(done);
        steps = select(steps + 1, 1, done);
    }

    if row.strong + column.strong == 0.0 {
        discard;
    }
    let stairs = vec2f(stair_share(ends.xy) * row.sharp, stair_share(ends.zw) * column.sharp);
    let longer = stairs * select(vec2f(0.3), vec2f(1.0), stairs >= stairs.yx);
    return select(own, vec4f(engine_linear(own.rgb), own.a), ENCODED) + blend(row, ends.xy, longer.x, column.contrasts) + blend(column, ends.zw, longer.y, row.contrasts);
}
