// Package gltf reads and writes glTF 2.0 files, as text (.gltf) or binary (.glb).
//
//   - A file on disk, embedded or archived, with its hierarchy and materials: [Load].
//   - Another of its scenes or looks: the Scene and the Variant of [model.Options].
//   - Only its shape, loaded in the background: [Mesh].
//   - Any model, or part of a scene, as a file: [Save]; to a stream, [Write] and [WriteText].
//
// Load and Mesh read the default scene: failing that the first scene, and failing that every
// root node. What the scene does not use is not decoded, and what the file shares,
// the model shares. Both are safe to call from any goroutine.
//
// # What is applied
//
// All of core glTF: meshes, materials, skins, morph targets, animations and cameras.
// And the extensions KHR_lights_punctual, KHR_materials_emissive_strength,
// KHR_materials_unlit, KHR_mesh_quantization, KHR_texture_transform, KHR_draco_mesh_compression,
// KHR_texture_basisu, EXT_mesh_gpu_instancing, EXT_meshopt_compression and EXT_texture_webp.
//
// So are KHR_materials_transmission, volume, dispersion, ior, specular, clearcoat, sheen,
// iridescence, anisotropy and pbrSpecularGlossiness, which become parts of
// [asset.MaterialOptions], and KHR_materials_variants, whose images are decoded when
// [model.Model.Variant] first needs them. KHR_xmp, KHR_xmp_json_ld and
// FB_ngon_encoding are only metadata. The asset's copyright and extras become the model's Notices,
// and nodes keep their extras.
//
// Any other extension is left out, with a line in the model's Warnings. So is a
// texture, a light or a camera that cannot be read. A file that requires another
// extension, lacks a buffer or contradicts itself gives an error that names the file
// and the place in it.
//
// # Limits
//
// A file cannot make the loader open a URL, or a path outside its folder or file
// system. Nor can a small file take a lot of memory: these limits are checked
// before allocating. The input is the file and the neighbours read for it.
//
//	each file                       4 GiB
//	objects in a JSON array         10,000 + one for every 8 of its bytes
//	depth of the node tree          1,024
//	decoded geometry and clips      16 MiB + 32 × the input
//	  if compressed or sparse       16 MiB + 128 × the input
//	meshes from Draco, and again    256 MiB + 1,024 × the input
//	  for decoding them
//	each side of an image           16,384 pixels
//	textures, at 4 bytes a pixel    512 MiB + 256 × the input
//	the geometry that Mesh merges   64 MiB + 256 × the input + the meshes from Draco
//
// An image over a limit is left out with a warning; the rest are errors. While
// loading, decoders and copies hold a few times as much.
package gltf
