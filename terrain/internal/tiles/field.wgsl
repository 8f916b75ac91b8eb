// Colours the ground by a grid of numbers, through the material's colour scale.

struct TerrainField {
    // On a planet, the sine and the cosine of the grid's middle longitude and then of its latitude. Otherwise its x and z.
    terrain_field_middle: vec4f,
    // Its opacity, 1 if it is not interpolated, and 1 if it goes all around a planet.
    terrain_field_look: vec3f,
    // Its pixels in a metre or a radian, and in all.
    terrain_field_density: vec2f,
    terrain_field_size: vec2f,
}

var<uniform> terrain_field: TerrainField;
var<storage> terrain_field_values: array<u32>;

// How far east and south of the grid's middle a point is. Angles from there are small, and so precise.
fn terrain_field_offset(point: vec3f) -> vec2f {
    let m = terrain_field.terrain_field_middle;
    {{if .Planet}}
    let p = normalize(point);
    let out = length(p.xz);
    return vec2f(atan2(p.x * m.y - p.z * m.x, p.x * m.x + p.z * m.y), atan2(out * m.z - p.y * m.w, out * m.w + p.y * m.z));
    {{else}}
    return point.xz - m.xy;
    {{end}}
}

fn terrain_field_place(pixel: vec2f) -> vec2f {
    let size = terrain_field.terrain_field_size;
    let round = vec2f(floor((pixel.x + 0.5) / size.x) * size.x * terrain_field.terrain_field_look.z, 0.0);
    let at = vec2u(clamp(pixel - round, vec2f(), size - 1.0));
    return engine_scale_place(terrain_field_values[at.y * u32(size.x) + at.x]);
}

fn terrain_field_color(in: Fragment) -> vec4f {
    // The edge of a grid that ends at a pole, or where the ground does, may be missed by rounding.
    const SLACK = 0.01;
    let look = terrain_field.terrain_field_look;
    let half = terrain_field.terrain_field_size / 2.0;
    let offset = terrain_field_offset(terrain_position(in)) * terrain_field.terrain_field_density;
    let at = offset + half - 0.5;
    let first = floor(at);
    let share = mix(at - first, step(vec2f(0.5), at - first), look.y);
    let north = terrain_field_place(first) * (1.0 - share.x) + terrain_field_place(first + vec2f(1.0, 0.0)) * share.x;
    let south = terrain_field_place(first + vec2f(0.0, 1.0)) * (1.0 - share.x) + terrain_field_place(first + 1.0) * share.x;
    let color = engine_scale_color(north * (1.0 - share.y) + south * share.y);
    return vec4f(color.rgb, color.a * look.x * f32(all(abs(offset) <= half + vec2f(SLACK + look.z, SLACK))));
}
