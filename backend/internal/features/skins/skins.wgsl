{{define "attributes"}}{{if .Options.Skinned}}@location(7) joints: vec4u,{{end}}{{end}}

{{define "vertex"}}
{{if or .Options.Skinned .Options.MoveKinds}}
// An object's pose follows its record.
fn engine_pose(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(engine_records, engine_cell(index), 0));
}
{{end}}

{{if .Options.MoveKinds}}
@group({{.TableGroup}}) @binding(0) var engine_morphs: texture_2d<u32>;

fn engine_move(index: u32) -> vec3f {
    return bitcast<vec3f>(textureLoad(engine_morphs, engine_cell(index), 0).xyz);
}
{{end}}
{{end}}

{{define "deform"}}
    {{if or .Options.Skinned .Options.MoveKinds}}var pose = (in.slot & ~ENGINE_BACK_FACES) * 4u + 4u;{{end}}
    {{with $kinds := .Options.MoveKinds}}
    let targets = engine_pose(pose);
    let last = pose + u32(targets.x);
    for (pose += 1u; pose <= last; pose++) {
        let morph = engine_pose(pose);
        let at = (in.index * u32(targets.y) + u32(morph.x)) * {{$kinds}}u;
        v.position += engine_move(at) * morph.y;
        {{if and $.Normals (gt $kinds 1)}}v.normal += engine_move(at + 1u) * morph.y;{{end}}
        {{if and $.Tangents (gt $kinds 2)}}tangent += engine_move(at + 2u) * morph.y;{{end}}
    }
    {{end}}
{{end}}

{{define "place"}}{{if .Options.Skinned}}
    let weights = vec4f(in.joints & vec4u(0xffffu));
    let joints = pose + 3u * (in.joints >> vec4u(16u));
    var blend = mat3x4f();
    {{range 4}}
    blend += mat3x4f(engine_pose(joints[{{.}}]), engine_pose(joints[{{.}}] + 1u), engine_pose(joints[{{.}}] + 2u)) * (weights[{{.}}] / dot(weights, vec4f(1.0)));
    {{end}}
    x = blend[0];
    y = blend[1];
    z = blend[2];
    origin += vec3f(x.w, y.w, z.w);
{{end}}{{end}}
