// Package diorama draws a scene: to an image, frame by frame, or in a loop.
//
//   - One picture, with no display: [Render], [SavePNG], [SaveJPEG]. Part of one: [Engine.Crop].
//   - Many frames: [NewEngine], then [Engine.Step], [Engine.Frames] or [Engine.Run].
//   - Several scenes on one GPU: [OpenDevice], [Options].
//   - Saving a run for package replay: [Options].
//   - What happened and what is wrong: [Engine.Stats], [Engine.Problems].
//
// Package sensor takes pictures of depth, normals and entities. Scenes are made with package
// frontend. Package window shows one in a window, and package app gives a program flags that
// choose between all these.
//
// Drawing needs the wgpu-native library, which "diorama setup" installs, and a
// Vulkan, Metal or Direct3D 12 driver, which may be one that runs on the CPU.
package diorama
