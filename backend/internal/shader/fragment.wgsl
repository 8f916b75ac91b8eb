// The built-in material's surface, and the fragment stage that lights a surface.

{{if .Standard}}
// This is -1 on a triangle's back.
var<private> engine_side: f32 = 1.0;

// Smoothing edges softens maps a little, so they are first read that much sharper.
const ENGINE_MAP_BIAS = {{if and .Smoothed (eq .Target.Samples 1)}}-0.75{{else}}0.0{{end}};

{{if .NeedsNormal}}
// The normal of the triangle's front, before any map bends it.
fn engine_mesh_normal(in: Fragment) -> vec3f {
    {{if .Normals}}
    return engine_unit(in.normal);
    {{else}}
    return engine_unit(cross(engine_unit(dpdy(in.from_eye)), engine_unit(dpdx(in.from_eye)))) * engine_side;
    {{end}}
}

{{if .Bumpy}}
// The ways that a map's right and up point, on a surface with this normal.
fn engine_axes(in: Fragment, n: vec3f, uv: vec2f) -> mat2x3f {
    {{if .Tangents}}
    let right = engine_unit(in.tangent.xyz);
    return mat2x3f(right, cross(n, right) * in.tangent.w);
    {{else}}
    // Without tangents, they are the gradients of u and -v on the surface.
    let across = cross(dpdy(in.from_eye), n);
    let down = cross(n, dpdx(in.from_eye));
    let du = across * dpdx(uv.x) + down * dpdy(uv.x);
    let dv = across * dpdx(uv.y) + down * dpdy(uv.y);
    return mat2x3f(du, -dv) * (sign(dot(across, dpdx(in.from_eye))) * inverseSqrt(max(max(dot(du, du), dot(dv, dv)), 1e-37)));
    {{end}}
}

// The normal of the side that is seen, as the texel of a normal map bends it.
fn engine_bent_normal(in: Fragment, uv: vec2f, texel: vec4f, scale: f32) -> vec3f {
    let n = engine_mesh_normal(in);
    let bump = texel.xyz * 2.0 - 1.0;
    return engine_unit(engine_axes(in, n, uv) * bump.xy * scale + n * bump.z) * engine_side;
}
{{end}}
{{end}}

{{if .CutOut}}
// The samples of the pixel that the cut-out covers, a bit each.
var<private> engine_covered = 0xfu;

// Returns the alpha to test. In a cut-out's mipmaps, alpha is the share of the texels that are
// kept, so that share of the pixels is kept too, in a pattern that stays with the texture.
fn engine_cut_out(filtered: f32, uv: vec2f) -> f32 {
    // With one sample a pixel, the filter's soft edge would come out ragged.
    const SHARPER = {{if eq .Samples 4}}0.0{{else}}2.0{{end}};
    let alpha = {{if eq .Samples 4}}filtered{{else}}textureSampleBias(color_map, color_map_sampler, uv, -SHARPER).a{{end}};
    let size = vec2f(textureDimensions(color_map));
    let across = dpdx(uv) * size;
    let down = dpdy(uv) * size;
    // This is 0 while the first level is read, and 1 once only the mipmaps are.
    let far = saturate(log2(max(dot(across, across), dot(down, down))) - 2.0 * SHARPER - 1.0);
    // A cell is about a pixel, but even a distant leaf has several.
    let cell = floor(uv * size * exp2(-floor(log2(clamp(abs(across) + abs(down), vec2f(1.0 / 256.0), size / 16.0)))));
    // Roberts's sequence (2018) spreads the thresholds evenly over any patch of cells.
    let threshold = dot(cell % 512.0, vec2f(0.7548777, 0.5698403));
    let spread = fract({{if eq .Samples 4}}(threshold + vec4f(0.0, 1.0, 2.0, 3.0)) / 4.0{{else}}vec4f(threshold){{end}});
    let kept = vec4f(alpha) >= mix(vec4f(material.alpha_cutoff / max(material.color.a, 1e-6)), spread * 0.99 + 0.005, far);
    engine_covered = select(0xfu, dot(vec4u(kept), vec4u(1u, 2u, 4u, 8u)), far > 0.0);
    return select(alpha, f32(any(kept)), far > 0.0);
}
{{end}}

fn standard_surface(in: Fragment) -> Surface {
    var color = in.color{{if .Custom}} * material.color{{end}};
    {{with .Maps.color}}
    var paint = {{if $.Slanted}}engine_sample_slanted{{else}}textureSampleBias{{end}}(color_map, color_map_sampler, {{.}}, ENGINE_MAP_BIAS);
    {{if $.Premultiplied}}paint = vec4f(min(paint.rgb / max(paint.a, 1e-4), vec3f(1.0)), paint.a);{{end}}
    {{if $.CutOut}}paint.a = engine_cut_out(paint.a, {{.}});{{end}}
    color *= paint;
    {{end}}
    var s = Surface(color.rgb, color.a, vec3f(), material.metallic, material.roughness, 1.0, material.emissive);
    {{if .NeedsNormal}}{{with .Maps.normal}}
    s.normal = engine_bent_normal(in, {{.}}, textureSampleBias(normal_map, normal_map_sampler, {{.}}, ENGINE_MAP_BIAS), material.normal_scale);
    {{else}}
    s.normal = engine_mesh_normal(in) * engine_side;
    {{end}}{{end}}
    {{with .Maps.metallic_roughness}}
    let texel = textureSampleBias(metallic_roughness_map, metallic_roughness_map_sampler, {{.}}, ENGINE_MAP_BIAS);
    s.metallic *= texel.b;
    s.roughness *= texel.g;
    {{end}}
    {{with .Maps.occlusion}}
    // Models mostly pack the two in one texture, which is then read once.
    let open = {{if and $.OneSurfaceMap (eq . $.Maps.metallic_roughness)}}texel{{else}}textureSampleBias(occlusion_map, occlusion_map_sampler, {{.}}, ENGINE_MAP_BIAS){{end}}.r;
    s.occlusion = mix(1.0, open, material.occlusion_strength);
    {{end}}
    {{with .Maps.emissive}}s.emissive *= textureSampleBias(emissive_map, emissive_map_sampler, {{.}}, ENGINE_MAP_BIAS).rgb;{{end}}
    // The rest of the material's fields.
    {{.Hook "material"}}
    return s;
}
{{end}}

// Declarations for the fragment stage of meshes.
{{.Hook "fragment"}}

{{if .Stage}}
{{.Hook .Stage}}
{{else if .NoFragmentStage}}
@fragment
fn fragment_main() {}
{{else if not .Defines.fragment_main}}
struct EngineOutput {
    @location(0) color: vec4f,
    {{if eq .Samples 4}}@builtin(sample_mask) samples: u32,{{end}}
}

@fragment
fn fragment_main(in: Fragment{{if .TwoSided}}, @builtin(front_facing) front: bool{{end}}) -> {{if .Sensed}}EngineSensed{{else}}EngineOutput{{end}} {
    {{if .TwoSided}}engine_side = select(-1.0, 1.0, front);{{end}}
    var s = {{if .Defines.surface}}surface{{else}}standard_surface{{end}}(in);
    // Changes to s, before it is lit.
    {{.Hook "surface"}}
    var light = {{if .LitPerVertex}}s.color{{else}}shade(s, {{if .FromEye}}in.from_eye{{else}}vec3f(){{end}}){{end}};
    {{if .Mask}}
    if s.alpha < material.alpha_cutoff {
        discard;
    }
    {{end}}
    // Changes to light, or a discard.
    {{.Hook "finish"}}
    {{if .SidesApart}}
    if front == (in.back_faces != 0u) {
        discard;
    }
    {{end}}
    let alpha = {{if .Blend}}saturate(s.alpha){{else}}1.0{{end}};
    {{if .Sensed}}
    {{.Hook "sensed result"}}
    {{else}}
    return EngineOutput(vec4f(light, engine_cover) * alpha{{if eq .Samples 4}}, engine_covered{{end}});
    {{end}}
}
{{end}}
