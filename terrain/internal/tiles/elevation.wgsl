// Refines the parent's heights. This is the twin of heightfield.Layout's Refine.

var<uniform> terrain_slot: u32;
var terrain_parent: texture_2d<f32>;
var terrain_output: texture_storage_2d<r32float, write>;

// The point of the face's grid that is the parent's first texel.
var<private> origin: vec2i;

fn parent_at(x: i32, y: i32) -> f32 {
    return textureLoad(terrain_parent, vec2i(x, y) - origin, 0).r;
}

fn on_edge(line: i32, cells: i32) -> bool {
    return {{if .Planet}}line == 0 || line == cells{{else}}false{{end}};
}

// The four samples of the parent that make sample i of a line. If i is even, all are the same.
fn taps(i: i32, cut_short: bool, cells: i32) -> vec4i {
    let all = (i >> 1u) + vec4i(-1, 0, 1, 2) * (i & 1);
    return select(all, vec4i(max(all.x, 0), all.yz, min(all.w, cells)), cut_short && (i & 1) == 1);
}

fn filtered(i: i32, h: vec4f) -> f32 {
    return select((9.0 * (h.y + h.z) - (h.x + h.w)) / 16.0, h.y, (i & 1) == 0);
}

fn widened(x: i32, row: i32, cells: i32) -> f32 {
    let k = taps(x, on_edge(row, cells), cells);
    return filtered(x, vec4f(parent_at(k.x, row), parent_at(k.y, row), parent_at(k.z, row), parent_at(k.w, row)));
}

fn gain(t: TerrainTile, at: vec2i, height: f32) -> f32 {
    var steepness = 0.0;
    if !on_edge(at.x, 2 * t.half) && !on_edge(at.y, 2 * t.half) {
        let p = at >> vec2u(1u);
        let h = parent_at(p.x, p.y);
        let around = vec4f(parent_at(p.x + 1, p.y), parent_at(p.x - 1, p.y), parent_at(p.x, p.y + 1), parent_at(p.x, p.y - 1));
        steepness = (length(around.xz - around.yw) + 2.0 * dot(h - around, vec4f(1.0))) * 0.25 / t.spacing;
    }
    let high = saturate((height - terrain.terrain_shore) / terrain.terrain_relief * 2.0);
    return clamp(0.05 + high * t.highlands + steepness, 0.05, 1.0);
}

@compute @workgroup_size(8, 8)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(terrain_output)) {
        return;
    }
    let t = terrain_tiles[terrain_slot];
    let cell = vec2i(id.xy) - TERRAIN_BORDER;
    let at = t.first + cell;
    origin = t.first / 2 - vec2i(terrain_within_parent(t.quadrant)) - TERRAIN_BORDER;

    let k = taps(at.y, on_edge(at.x, 2 * t.half), t.half);
    var height = filtered(at.y, vec4f(widened(at.x, k.x, t.half), widened(at.x, k.y, t.half), widened(at.x, k.z, t.half), widened(at.x, k.w, t.half)));
    if t.noise > 0.0 {
        height += t.noise * gain(t, at, height) * terrain_random(t.seed, terrain_point(t, cell));
    }
    textureStore(terrain_output, id.xy, vec4f(height));
}
