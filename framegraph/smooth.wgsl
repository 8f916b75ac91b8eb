// Antialiases a picture that has one sample a pixel. Along each axis, a pixel takes a share of the
// neighbour that differs most: by its place on a stair, which a walk along the edge finds, or a
// fixed share if it is a speck or a thin line. The numbers were fitted to supersampled scenes.

var source: texture_2d<f32>;

// How far an edge is followed each way. Package framegraph has the same number.
const REACH = 12;

fn load(at: vec2i) -> vec4f {
    let first = max(vec2i(view.viewport.xy), vec2i());
    let last = min(vec2i(view.viewport.xy + view.viewport.zw), vec2i(textureDimensions(source))) - 1;
    return textureLoad(source, clamp(at, first, last), 0);
}

// In these units, equal steps look about equal.
fn seen(light: vec4f) -> vec4f {
    return sqrt(saturate(light));
}

struct Edge {
    // The neighbour across it, and the light of that and of the one opposite.
    toward: vec2i,
    across: vec4f,
    behind: vec4f,
    // A dot product with this says how much a colour is like that neighbour's, from 0 to 1.
    likeness: vec4f,
    // Both go from 0 to 1. A shadow's rim or a filtered texture is smooth already, and is not sharp.
    sharp: f32,
    thin: f32,
}

fn find_edge(at: vec2i, middle: vec4f, axis: vec2i) -> Edge {
    let a = load(at + axis);
    let b = load(at - axis);
    let to_a = seen(a) - middle;
    let to_b = seen(b) - middle;
    let is_a = dot(to_a, to_a) > dot(to_b, to_b);
    let step = select(to_b, to_a, is_a);
    let toward = select(-axis, axis, is_a);
    let likeness = step / max(dot(step, step), 1e-9);
    let behind = dot(select(to_a, to_b, is_a), likeness);
    let beyond = dot(seen(load(at + 2 * toward)) - middle, likeness) - 1.0;
    let strong = saturate((length(step) - 0.03) / 0.06);
    return Edge(toward, select(b, a, is_a), select(a, b, is_a), likeness, strong * saturate(1.0 + min(behind, 0.0) - 1.5 * max(beyond, 0.0)), strong * saturate(behind));
}

// Ends are how far the edge runs each way, negative where it leaves this pixel's row for the next.
fn stair_share(ends: vec2f) -> f32 {
    let far = abs(ends);
    return max(select(0.0, 0.5 - far.x / (far.x + far.y), ends.x > 0.0), select(0.0, 0.5 - far.y / (far.x + far.y), ends.y > 0.0));
}

fn blend(own: vec4f, edge: Edge, stair: f32) -> vec4f {
    return max(stair, 0.03 * edge.sharp + 0.18 * edge.thin) * (edge.across - own) + 0.1 * edge.thin * (edge.behind - own);
}

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let at = vec2i(in.clip.xy);
    let own = load(at);
    let middle = seen(own);
    let row = find_edge(at, middle, vec2i(0, 1));
    let column = find_edge(at, middle, vec2i(1, 0));

    // One loop takes all four walks, since a CPU driver runs every loop at least once, and every branch.
    var ends = vec4f(-1.0);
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
        ends = select(ends, vec4f((f32(steps) - 0.5) * select(-1.0, 1.0, ended && near + far > 1.0)), vec4i(walk) == vec4i(0, 1, 2, 3));
        let done = ended || steps == REACH;
        walk += i32(done);
        steps = select(steps + 1, 1, done);
    }

    let stairs = 0.85 * vec2f(stair_share(ends.xy) * row.sharp, stair_share(ends.zw) * column.sharp);
    if row.sharp + row.thin + column.sharp + column.thin == 0.0 {
        discard;
    }
    return own + blend(own, row, select(0.0, stairs.x, stairs.x >= stairs.y)) + blend(own, column, select(0.0, stairs.y, stairs.y >= stairs.x));
}
