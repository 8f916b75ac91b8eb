// Draws the quads. A vertex's uv0 is its cell in the tile, uv1 its blend towards the
// parent and its height. Its tag holds the point that positions are measured from, and
// then its slot, its parent's and its quadrant in that, in twelve bits each.
{{template "viewing.wgsl"}}
struct TerrainQuad {
    // The tile's first sample, from the viewer.
    anchor: vec3f,
    // The slot in 16, the quadrant in 2, and the corners that are forced in 4.
    bits: u32,
    // The viewer from the quad's first corner, and the least distance, in its sides.
    foot: vec2f,
    above: f32,
}

var<storage> terrain_quads: array<TerrainQuad>;
var terrain_elevation_layer: texture_2d_array<f32>;

const TERRAIN_STRIDE = 4.0;

fn terrain_height(slot: u32, cell: vec2f) -> f32 {
    return textureLoad(terrain_elevation_layer, vec2i(cell) + TERRAIN_BORDER, slot, 0).r;
}

fn terrain_drawn(t: TerrainTile, cell: vec2f, height: f32) -> vec3f {
    return terrain_offset(t, min(cell, t.last), max(height, terrain.terrain_sea));
}

fn terrain_blend(quad: TerrainQuad, within: vec2f) -> f32 {
    let split = terrain_viewing.terrain_split;
    let aside = abs(quad.foot - within) * split.xy;
    let distance = max(max(aside.x, aside.y), quad.above);
    let forced = vec4f((vec4u(quad.bits) >> vec4u(18u, 19u, 20u, 21u)) & vec4u(1u));
    let rows = mix(forced.xz, forced.yw, within.x);
    return max(saturate((distance - split.z - 1.0) / (split.z - 1.0)), mix(rows.x, rows.y, within.y));
}

fn displace(given: Vertex) -> Vertex {
    let quad = terrain_quads[given.instance];
    let slot = quad.bits & 0xffffu;
    let t = terrain_tiles[slot];
    let steps = given.position.xy * TERRAIN_STRIDE;
    let cell = terrain_within_parent((quad.bits >> 16u) & 3u) + steps;
    let blend = select(terrain_blend(quad, steps / (terrain.terrain_cells / 2.0)), 0.0, t.level == 0);

    // On the parent's mesh, the vertex is halfway along an edge or a diagonal, or is one too.
    let odd = fract(given.position.xy / 2.0) * 2.0 * TERRAIN_STRIDE;
    let shift = terrain_within_parent(t.quadrant);
    let h = vec3f(terrain_height(slot, cell), terrain_height(t.parent, shift + (cell - odd) / 2.0), terrain_height(t.parent, shift + (cell + odd) / 2.0));
    let coarse = (terrain_drawn(t, cell - odd, h.y) + terrain_drawn(t, cell + odd, h.z)) / 2.0;
    var offset = mix(terrain_drawn(t, cell, h.x), coarse, blend);

    // Neighbours meet but for rounding, which a shallow skirt covers. The outer edge has none.
    {{if .Planet}}
    let hangs = any(given.uv0 != vec2f());
    let up = normalize(t.corner + t.across * cell.x + t.down * cell.y);
    let out = (t.across * given.uv0.x + t.down * given.uv0.y) * terrain.terrain_radius;
    {{else}}
    let hangs = any(given.uv0 != vec2f()) && all(cell < t.last) && all(cell > vec2f(-t.first));
    let up = vec3f(0.0, 1.0, 0.0);
    let out = t.across * given.uv0.x + t.down * given.uv0.y;
    {{end}}
    offset += select(vec3f(), out / 16.0 - up * t.spacing / 2.0, hangs);

    var v = given;
    v.position = quad.anchor + offset;
    v.uv0 = mix(min(cell, t.last), (min(cell - odd, t.last) + min(cell + odd, t.last)) / 2.0, blend);
    v.uv1 = vec2f(blend, mix(h.x, (h.y + h.z) / 2.0, blend));
    let first = {{if .Planet}}normalize(t.corner) * (terrain.terrain_radius + t.base){{else}}t.corner{{end}};
    v.tag = vec4u(bitcast<vec3u>(first - quad.anchor), slot | (t.parent << 12u) | (t.quadrant << 24u));
    return v;
}

fn terrain_up(in: Fragment) -> vec3f {
    return {{if .Planet}}normalize(terrain_viewing.terrain_eye + in.position){{else}}vec3f(0.0, 1.0, 0.0){{end}};
}

// This reads no storage buffer, since lavapipe gives zeros for that in the pixels beyond a
// triangle's edge, from which a texture's mipmap is chosen.
fn terrain_position(in: Fragment) -> vec3f {
    let point = bitcast<vec3f>(in.tag.xyz) + in.position;
    let height = max(in.uv1.y, terrain.terrain_sea);
    return {{if .Planet}}normalize(point) * (terrain.terrain_radius + height){{else}}vec3f(point.x, height, point.z){{end}};
}

fn tile_elevation(in: Fragment) -> vec4f {
    return vec4f(in.uv1.y);
}
{{range .Inputs}}
var {{.Variable}}: texture_2d_array<f32>;
var {{.Variable}}_sampler: sampler;

fn tile_{{.Name}}(in: Fragment) -> vec4f {
    let fine = textureSampleLevel({{.Variable}}, {{.Variable}}_sampler, terrain_uv(in.uv0, {{.Density}}.0), in.tag.w & 0xfffu, 0.0);
    let coarse = textureSampleLevel({{.Variable}}, {{.Variable}}_sampler, terrain_uv(terrain_within_parent(in.tag.w >> 24u) + in.uv0 / 2.0, {{.Density}}.0), (in.tag.w >> 12u) & 0xfffu, 0.0);
    let texel = mix(fine, coarse, saturate(in.uv1.x));
    let up = terrain_up(in);
    return {{.Decode}};
}
{{end}}
fn terrain_to_world(normal: vec3f) -> vec3f {
    return normalize((vec4f(normal, 0.0) * terrain_viewing.terrain_axes).xyz);
}

{{if .Field}}{{template "field.wgsl" .}}{{end}}
fn terrain_surface(in: Fragment) -> Surface {
    let ground = tile_normal(in);
    let up = terrain_up(in);
    var color = tile_color(in).rgb;
    {{if .HasImagery}}
    let picture = tile_imagery(in);
    color = mix(color, picture.rgb, picture.a);
    {{end}}
    var s = standard_surface(in);
    s.color *= color;
    {{if .Field}}
    let field = terrain_field_color(in);
    s.color = s.color * (1.0 - field.a) + field.rgb;
    {{end}}
    s.normal = terrain_to_world(mix(ground.xyz, up, ground.a));
    s.roughness = mix(s.roughness, 0.33, ground.a);
    {{if and .Planet (not .Atmosphere)}}
    // The planet shades its night side, even where that slopes towards the sun.
    sun_filter = vec3f(smoothstep(-0.05, 0.0, dot(terrain_to_world(up), view.suns[0].toward)));
    {{end}}
    return s;
}
{{if not .Custom}}
fn surface(in: Fragment) -> Surface {
    return terrain_surface(in);
}
{{end}}
{{if .Atmosphere}}
{{template "air.wgsl"}}
@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let point = terrain_viewing.terrain_eye + in.position;
    let air = terrain_air(in, point, true);
    let above = terrain_in_air(point);
    let day = dot(normalize(point), terrain_sun());

    var s = surface(in);
    sun_filter *= exp(-TERRAIN_EXTINCTION * terrain_air_beyond(length(above), day));
    let up = terrain_to_world(normalize(point));
    let skylight = view.suns[0].lux * vec3f(0.035, 0.055, 0.09) * smoothstep(-0.15, 0.3, day);
    let mirrored = tile_normal(in).a * pow(1.0 - saturate(-dot(normalize(in.from_eye), up)), 5.0);
    s.emissive += skylight * (s.color * (0.6 + 0.4 * dot(s.normal, up)) + mirrored);
    return vec4f(fogged(shade(s, in.from_eye) * air.kept + air.light, in.from_eye), 1.0);
}
{{end}}
