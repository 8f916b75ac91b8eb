// Package framegraph declares how a scene becomes a picture: a tree whose
// leaves draw, and whose other nodes say how everything beneath them is drawn.
//
//   - Draw: [Forward], or its parts [Opaque] and [Blended]. All that a scene usually needs: [Default], [DefaultWith].
//   - From where and to where: [Camera], [Viewport], [Window], [Clear], [ClearDepth].
//   - What and in which order: [Layers], [Near], [Sort], [BlendLayers], [PointBudget].
//   - What may be skipped: [FrustumCulling], [OcclusionCulling], [Detail].
//   - Light: [Shadows], or its parts [CastShadows] and [ReceiveShadows]; [Sky], [AmbientOcclusion], [DepthShading].
//   - With which shaders: [Technique], [Pass], [State], [Override].
//   - Into images, and from them: [Target], [Layer], [Fullscreen], [Triangles], [Blit].
//   - Work on buffers: [Compute], [CaptureBuffer].
//   - Leave parts out: [Switch], [NoDraw], [NoPicking].
//   - What kind of picture: [SmoothEdges], [SecondSample], [Antialias], [AnisotropicFiltering], [Linear], [ToneMapping], [HDR]. Take one: [Capture].
//   - Check and print a graph: [Resolve].
//
// The tree is walked depth first, and only leaves draw. Where nodes disagree,
// the one nearest the leaf wins; viewports nest and filters add up. A frame
// starts transparent and empty.
package framegraph
