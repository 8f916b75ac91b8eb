{{define "types"}}
struct EngineSun {
    toward: vec3f,
    lux: vec3f,
}

struct EngineClusters {
    ahead: vec3f,
    shift: f32,
    cells: vec3f,
    scale: f32,
    bias: f32,
    lamps: u32,
    starts: u32,
}
{{end}}

{{define "view"}}
    sky: vec3f,
    ground: vec3f,
    suns: array<EngineSun, 4>,
    clusters: EngineClusters,
{{end}}

{{define "lighting"}}
// A surface function may dim and tint the suns with this.
var<private> sun_filter = vec3f(1.0);

// The ambient light around a direction that points up by this much, from -1 to 1.
fn engine_ambient(up: f32) -> vec3f {
    return mix(view.ground, view.sky, saturate(0.5 + 0.5 * up));
}

// The frame's table: further suns, lamps with their shadow maps, and each cluster's list of lamps.
{{.Texture "lights"}} engine_lights: texture_2d<u32>;

fn engine_vector(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(engine_lights, engine_cell(index), 0));
}

{{if .Options.Lamps}}
fn engine_word(index: u32) -> u32 {
    let four = textureLoad(engine_lights, engine_cell(index / 4u), 0);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}

// Where the list of the lamps that may reach a point starts and ends, in words.
fn engine_cluster(from_eye: vec3f) -> vec2u {
    let c = view.clusters;
    let clip = view.clip_from_eye * vec4f(from_eye, 1.0);
    let slice = log2(max(dot(from_eye, c.ahead) + c.shift, 1e-30)) * c.scale + c.bias;
    let cell = floor(clamp(vec3f((clip.xy / clip.w * 0.5 + 0.5) * c.cells.xy, slice), vec3f(), c.cells - 1.0));
    let at = c.starts + u32(cell.x + c.cells.x * (cell.y + c.cells.y * cell.z));
    return c.starts + vec2u(engine_word(at), engine_word(at + 1u));
}
{{end}}
{{end}}

{{define "matte light"}}light += engine_ambient(normal.y);{{end}}

{{define "mirrored light"}}
    // A smooth surface mirrors a sharp horizon, and a rough one its blur.
    light += engine_ambient(lobe.y / roughness);
{{end}}

{{define "direct light"}}
    {{range .Options.Suns}}
    // A "sun" block adds a factor.
    light += engine_brdf(s, view.suns[{{.}}].toward) * view.suns[{{.}}].lux * sun_filter{{$.HookAt "sun" .}};
    {{end}}
    {{with .Options.MoreSuns}}
    for (var i = 0u; i < {{.}}u; i++) {
        light += engine_brdf(s, engine_vector(2u * i).xyz) * engine_vector(2u * i + 1u).rgb * sun_filter;
    }
    {{end}}
    {{if .Options.Lamps}}
    let list = engine_cluster(from_eye);
    for (var i = list.x; i < list.y; i++) {
        let at = view.clusters.lamps + engine_word(i);
        let place = engine_vector(at);
        let color = engine_vector(at + 1u);
        let offset = place.xyz - from_eye;
        let squared = max(dot(offset, offset), 1e-20);
        let to_light = offset * inverseSqrt(squared);
        let out = squared * place.w;
        var share = saturate(1.0 - out * out) / squared;
        {{if .Options.Spots}}
        let cone = saturate(dot(engine_vector(at + 2u), vec4f(to_light, 1.0)));
        share *= cone * cone;
        {{end}}
        // Changes to share.
        {{.Hook "lamp"}}
        light += engine_brdf(s, to_light) * color.rgb * share;
    }
    {{end}}
{{end}}
