// Places the instances of a mesh.

// Each has three rows, then the high part of its position and its tint.
@group(0) @binding(1) var engine_records: texture_2d<u32>;

struct Attributes {
    @location(0) slot: u32,
    @location(1) position: vec3f,
    {{if .Normals}}@location(2) normal: vec3f,{{end}}
    {{if .Tangents}}@location(3) tangent: vec4f,{{end}}
    {{if .UV0}}@location(4) uv0: vec2f,{{end}}
    {{if .UV1}}@location(5) uv1: vec2f,{{end}}
    {{if .Colors}}@location(6) color: vec4f,{{end}}
    {{.Hook "attributes"}}
    {{if or .Custom .Table .Quads}}@builtin(vertex_index) index: u32,{{end}}
    {{if or .OneRecord .Quads}}@builtin(instance_index) instance: u32,{{end}}
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv0: vec2f,
    uv1: vec2f,
    color: vec4f,
    index: u32,
    instance: u32,
    tag: vec4u,
}

// The built-in shader passes on only what it needs. The position is invariant so that every
// pass of a mesh gets the same depth, which a test for equal depth relies on.
struct Fragment {
    @builtin(position) @invariant clip: vec4f,
    @location(0) {{if not (or .Custom .Colors)}}@interpolate(flat){{end}} color: vec4f,
    {{if .FromEye}}@location(1) from_eye: vec3f,{{end}}
    {{if .PassNormal}}@location(2) {{if .Faceted}}@interpolate(flat){{end}} normal: vec3f,{{end}}
    {{if .Tangents}}@location(3) tangent: vec4f,{{end}}
    {{if or .Custom .UV0}}@location(4) uv0: vec2f,{{end}}
    {{if or .Custom .UV1}}@location(5) uv1: vec2f,{{end}}
    {{if .SidesApart}}@location(6) @interpolate(flat) back_faces: u32,{{end}}
    {{if .Custom}}@location(7) position: vec3f,{{end}}
    {{.Hook "varyings"}}
    {{if and .Custom .OneRecord}}@location(9) @interpolate(flat) tag: vec4u,{{end}}
}

const ENGINE_BACK_FACES = 0x80000000u;
const ENGINE_HANDEDNESS = {{if .Mirrored}}-1.0{{else}}1.0{{end}};

fn engine_tint(packed: u32) -> vec4f {
    let c = unpack4x8unorm(packed);
    return vec4f(engine_linear(c.rgb), c.a);
}

{{if .Billboard}}
// Returns the rows of a matrix with axes as long as these.
fn engine_face_viewer(axes: mat3x3f, origin: vec3f) -> mat3x3f {
    {{if .Upright}}
    let up = engine_unit(axes[1]);
    let right = engine_unit(cross(up, mix(view.viewer.back, engine_unit(view.viewer.from_eye - origin), view.viewer.perspective)));
    {{else}}
    let up = view.viewer.up;
    let right = cross(up, view.viewer.back);
    {{end}}
    return transpose(mat3x3f(right * length(axes[0]), up * length(axes[1]), cross(right, up) * length(axes[2])));
}
{{end}}

// Declarations for drawing meshes.
{{.Hook "vertex"}}

fn place_vertex(in: Attributes) -> Fragment {
    var v: Vertex;
    v.position = in.position;
    v.color = {{if .Colors}}in.color{{else}}vec4f(1.0){{end}};
    {{if .Normals}}v.normal = in.normal;{{end}}
    {{if .UV0}}v.uv0 = in.uv0;{{end}}
    {{if .UV1}}v.uv1 = in.uv1;{{end}}
    {{if .Custom}}v.index = in.index;{{end}}
    {{if .OneRecord}}v.instance = in.instance;{{end}}
    {{if .Tangents}}var tangent = in.tangent.xyz;{{end}}
    // Changes to v and tangent, in the mesh's space.
    {{.Hook "deform"}}
    {{if .Defines.displace}}v = displace(v);{{end}}

    let record = engine_cell((in.slot & ~ENGINE_BACK_FACES) * 4u);
    var x = bitcast<vec4f>(textureLoad(engine_records, record, 0));
    var y = bitcast<vec4f>(textureLoad(engine_records, record + vec2u(1u, 0u), 0));
    var z = bitcast<vec4f>(textureLoad(engine_records, record + vec2u(2u, 0u), 0));
    let rest = textureLoad(engine_records, record + vec2u(3u, 0u), 0);
    // The max keeps a compiler from reordering the sum, which would lose the low parts.
    let high = max(bitcast<vec3f>(rest.xyz) - view.eye_high, vec3f(-3e38));
    var origin = high + (vec3f(x.w, y.w, z.w) - view.eye_low);
    // Changes to the rows x, y and z of the world matrix, and to its origin.
    {{.Hook "place"}}
    {{if .Billboard}}
    let rows = engine_face_viewer(transpose(mat3x3f(x.xyz, y.xyz, z.xyz)), origin);
    x = vec4f(rows[0], 0.0);
    y = vec4f(rows[1], 0.0);
    z = vec4f(rows[2], 0.0);
    {{end}}
    let from_eye = origin + v.position * mat3x3f(x.xyz, y.xyz, z.xyz);

    var out: Fragment;
    out.clip = view.clip_from_eye * vec4f(from_eye, 1.0);
    out.color = v.color{{if .Tinted}} * engine_tint(rest.w){{end}}{{if and .Standard (not .Custom)}} * material.color{{end}};
    {{if .FromEye}}out.from_eye = from_eye;{{end}}
    {{if .Normals}}
    // Cofactors turn normals as the inverse transpose does, and exist for flattened shapes too.
    // They grow as the square of the scale, so squaring them again could overflow.
    let turned = v.normal * mat3x3f(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    let normal = engine_unit(turned / max(max(abs(turned.x), abs(turned.y)), max(abs(turned.z), 1e-37))) * ENGINE_HANDEDNESS;
    {{if .PassNormal}}out.normal = normal;{{end}}
    {{if .LitPerVertex}}
    out.color = vec4f(shade(Surface(out.color.rgb, 1.0, normal, 0.0, 0.0, 1.0, material.emissive), from_eye), out.color.a);
    {{end}}
    {{end}}
    {{if .Tangents}}
    out.tangent = vec4f(engine_unit(tangent * mat3x3f(x.xyz, y.xyz, z.xyz)), in.tangent.w * ENGINE_HANDEDNESS);
    {{end}}
    {{if or .Custom .UV0}}out.uv0 = v.uv0;{{end}}
    {{if or .Custom .UV1}}out.uv1 = v.uv1;{{end}}
    {{if .SidesApart}}out.back_faces = in.slot & ENGINE_BACK_FACES;{{end}}
    // Fills in the varyings of features.
    {{.Hook "outputs"}}
    {{if .Custom}}out.position = v.position;{{end}}
    {{if and .Custom .OneRecord}}out.tag = v.tag;{{end}}
    {{if and .SidesApart .Defines.fragment_main}}
    // A user's fragment stage would not drop the faces of the wrong side, so one copy draws both.
    if out.back_faces != 0u {
        out.clip = vec4f(0.0, 0.0, 2.0, 1.0);
    }
    {{end}}
    {{if .Points}}
    // A point that is not finite is dropped. Its bits tell, since a compiler may assume that no float is NaN.
    if any((bitcast<vec3u>(in.position) & vec3u(0x7f800000u)) == vec3u(0x7f800000u)) {
        out.clip = vec4f(0.0, 0.0, 2.0, 1.0);
    }
    {{end}}
    return out;
}

{{if not (or .Defines.vertex_main .Quads)}}
@vertex
fn vertex_main(in: Attributes) -> Fragment {
    return place_vertex(in);
}
{{end}}
