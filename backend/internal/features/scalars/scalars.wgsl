// The twin of asset.ColorScale's At. Between the stages a number is a "place": where it lies along the
// scale, and 1; or two zeros for a NaN. Places can be blended, and stay precise however far the range is from zero.

{{define "parameters"}}{{if .Scale}}
struct EngineScale {
    // What is taken from a number, what the rest is multiplied by, and what its logarithm then is.
    engine_scale_axis: vec3f,
    // How many colours the range has, how far apart they are in the map, and 1 if it goes round.
    engine_scale_steps: vec3f,
    // Each is 1 if what is below the range, or above it, has a colour of its own.
    engine_scale_marked: vec2f,
    engine_scale_nan: vec4f,
    engine_scale_below: vec4f,
    engine_scale_above: vec4f,
}

var<uniform> engine_scale: EngineScale;
var engine_scale_map: texture_2d<f32>;
{{end}}{{end}}

{{define "attributes"}}{{if .Scalars}}@location(6) scalar: u32,{{end}}{{end}}

// Between two categories there is no third, and a value outside a triangle might be outside the range.
{{define "varyings"}}{{if .Scalars}}
@location(14) @interpolate({{if .Scale.Categorical}}flat{{else}}perspective, centroid{{end}}) engine_place: vec2f,
{{end}}{{end}}

{{define "vertex"}}{{if and .Scale .Standard}}
// This takes a float's bits, since a compiler may assume that none is NaN or infinite.
fn engine_scale_place(bits: u32) -> vec2f {
    let size = bits & 0x7fffffffu;
    let finite = bitcast<f32>(min(size, 0x7e7fffffu) | (bits & 0x80000000u));
    let along = (finite - engine_scale.engine_scale_axis.x) * engine_scale.engine_scale_axis.y;
    return select(vec2f(clamp(along, -1e30, 1e30), 1.0), vec2f(), size > 0x7f800000u);
}

fn engine_scale_color(place: vec2f) -> vec4f {
    const MOST = 1073741824.0;
    let along = place.x / max(place.y, 0.25);
    let colors = i32(textureDimensions(engine_scale_map).x);
    {{if .Scale.Categorical}}
    let n = i32(round(clamp(along, -MOST, MOST)));
    let back = (abs(n) - 1) % colors;
    let color = textureLoad(engine_scale_map, vec2i(select(abs(n) % colors, colors - 1 - back, n < 0), 0), 0);
    {{else}}
    var share = {{if .Scale.Logarithmic}}select(-MOST, 0.5 + log2(max(along, 1e-37)) * engine_scale.engine_scale_axis.z, along > 0.0){{else}}clamp(along, -MOST, MOST){{end}};
    let outside = vec2f(vec2(share < -1e-4, share > 1.0001));
    let steps = engine_scale.engine_scale_steps;
    share -= floor(share) * steps.z * (outside.x + outside.y);
    let band = floor(clamp((share + 2e-6) * steps.x, 0.0, steps.x - 1.0));
    var color = textureLoad(engine_scale_map, vec2i(min(i32(band * steps.y + 1.0 / 512.0), colors - 1), 0), 0);
    let marked = outside * engine_scale.engine_scale_marked;
    color = select(select(color, engine_scale.engine_scale_below, marked.x > 0.0), engine_scale.engine_scale_above, marked.y > 0.0);
    {{end}}
    return select(color, engine_scale.engine_scale_nan, place.y < 0.5);
}

fn scale_color(value: f32) -> vec4f {
    return engine_scale_color(engine_scale_place(bitcast<u32>(value)));
}
{{end}}{{end}}

// An instance's number is where shader.Record's SetScalar puts it.
{{define "place"}}{{if and .Scale .Standard}}
    let lows = vec3u(textureLoad(engine_records, record, 0).w, textureLoad(engine_records, record + vec2u(1u, 0u), 0).w,
        textureLoad(engine_records, record + vec2u(2u, 0u), 0).w) & vec3u(0x7ffu);
    let has_scalar = (lows.x & 1u) == 1u;
    let scalar = (lows.x >> 1u) | (lows.y << 10u) | (lows.z << 21u);
    {{if not .Scalars}}v.color *= select(vec4f(1.0), engine_scale_color(engine_scale_place(scalar)), has_scalar);{{end}}
{{end}}{{end}}

{{define "outputs"}}{{if .Scalars}}out.engine_place = engine_scale_place(select(in.scalar, scalar, has_scalar));{{end}}{{end}}

{{define "material"}}{{if .Scalars}}
    let by_value = engine_scale_color(in.engine_place);
    s.color *= by_value.rgb;
    s.alpha *= by_value.a;
{{end}}{{end}}
