// Package model holds a loaded file as a tree of components, ready to be
// instantiated in a scene any number of times. Its subpackages read the formats,
// and gltf writes one.
//
//   - Build one in code: [Model], [Node], [Skin].
//   - Say where a loader looks: [Options].
//   - Look through one: [Model.Nodes], [Model.Clip].
//   - Take another of its looks: [Model.Variant].
//   - Stand it up, join several, or give it fewer triangles: [Model.Upright], [Join], [Model.Simplify].
//   - Measure it: [Model.Summarize], [Model.Corners].
//   - Do so in mid-clip, or take its meshes as posed: [Model.Pose], [Pose.Parts], [Model.Freeze].
//   - Frame a large one by few of its corners: [Pose.Outline].
//   - Make a clip: [NewClip], [PositionTrack], [RotationTrack], [ScaleTrack], [WeightsTrack].
package model
