// Package asset holds what entities share: meshes, textures, materials and shaders.
//
//   - Ready-made shapes: [Box], [Sphere], [Plane], [Cylinder], [Cone], [Torus].
//   - A mesh from your own slices: [NewMesh]. One that loads in the background: [LazyMesh].
//   - Normals that round a shape but keep its creases: [Geometry.WithSmoothNormals].
//   - Change a mesh in place: [Mesh.Append], [Mesh.Edit], [Mesh.Truncate].
//   - How a surface looks: [NewMaterial], with a [Color] or a [Texture]. A colour scale: [Color.Mix].
//   - Your own WGSL: [NewShader] or [LoadShader], in an [Effect], with [Params] and a [State].
//   - Light from all around: [Sky], [LoadPanorama], [NewPanorama].
//   - Data for shaders to read and write: [NewBuffer].
//
// Assets are passed by pointer, belong to no scene, and are safe for use by
// several goroutines and scenes at once. A setter reaches every scene that
// draws the asset. GPU memory is taken on first use and freed after the last.
package asset
