package wgpu

// Each constant is named for its type and its C name, so that a test can hold
// every one of them against the header.

// AdapterType is the kind of hardware behind an adapter.
type AdapterType uint32

// AdapterTypeCPU is a software rasteriser.
const AdapterTypeCPU AdapterType = 3

// AddressMode is what a sampler does outside [0, 1].
type AddressMode uint32

// The address modes.
const (
	AddressModeClampToEdge  AddressMode = 1
	AddressModeRepeat       AddressMode = 2
	AddressModeMirrorRepeat AddressMode = 3
)

// BackendType is the graphics API behind an adapter.
type BackendType uint32

// The primary backends.
const (
	BackendTypeD3D12  BackendType = 4
	BackendTypeMetal  BackendType = 5
	BackendTypeVulkan BackendType = 6
)

// BlendFactor scales one side of a blend.
type BlendFactor uint32

// The blend factors.
const (
	BlendFactorOne              BlendFactor = 2
	BlendFactorOneMinusSrcAlpha BlendFactor = 6
	BlendFactorZero             BlendFactor = 1
	BlendFactorDst              BlendFactor = 7
)

// BlendOperation combines the two sides of a blend.
type BlendOperation uint32

// BlendOperationAdd sums them.
const BlendOperationAdd BlendOperation = 1

// BufferBindingType is how a shader sees a buffer.
type BufferBindingType uint32

// The buffer binding types.
const (
	BufferBindingTypeUniform         BufferBindingType = 2
	BufferBindingTypeReadOnlyStorage BufferBindingType = 4
	BufferBindingTypeStorage         BufferBindingType = 3
)

// BufferUsage is the set of things that a buffer may be used for.
type BufferUsage uint64

// The buffer usages.
const (
	BufferUsageMapRead BufferUsage = 0x01
	BufferUsageCopyDst BufferUsage = 0x08
	BufferUsageIndex   BufferUsage = 0x10
	BufferUsageVertex  BufferUsage = 0x20
	BufferUsageUniform BufferUsage = 0x40
	BufferUsageStorage BufferUsage = 0x80
	BufferUsageCopySrc BufferUsage = 0x04
)

// ColorWriteMask is the set of channels that a pipeline writes.
type ColorWriteMask uint64

// The write masks.
const (
	ColorWriteMaskNone ColorWriteMask = 0x0
	ColorWriteMaskAll  ColorWriteMask = 0xf
)

// CompareFunction is a depth or stencil test.
type CompareFunction uint32

// The compare functions.
const (
	CompareFunctionGreaterEqual CompareFunction = 7
	CompareFunctionAlways       CompareFunction = 8
	CompareFunctionNever        CompareFunction = 1
	CompareFunctionLess         CompareFunction = 2
	CompareFunctionEqual        CompareFunction = 3
	CompareFunctionLessEqual    CompareFunction = 4
	CompareFunctionGreater      CompareFunction = 5
	CompareFunctionNotEqual     CompareFunction = 6
)

// CullMode says which faces are dropped.
type CullMode uint32

// The cull modes.
const (
	CullModeNone  CullMode = 1
	CullModeBack  CullMode = 3
	CullModeFront CullMode = 2
)

// FilterMode is how a sampler combines texels.
type FilterMode uint32

// The filter modes.
const (
	FilterModeNearest FilterMode = 1
	FilterModeLinear  FilterMode = 2
)

// FrontFace is the winding of front faces.
type FrontFace uint32

// The windings.
const (
	FrontFaceCCW FrontFace = 1
	FrontFaceCW  FrontFace = 2
)

// IndexFormat is the type of an index.
type IndexFormat uint32

// The index formats.
const (
	IndexFormatUint16 IndexFormat = 1
	IndexFormatUint32 IndexFormat = 2
)

// LoadOp is what a pass does with an attachment before it draws.
type LoadOp uint32

// The load operations.
const (
	LoadOpLoad  LoadOp = 1
	LoadOpClear LoadOp = 2
)

// MipmapFilterMode is how a sampler combines mip levels.
type MipmapFilterMode uint32

// The mipmap filter modes.
const (
	MipmapFilterModeNearest MipmapFilterMode = 1
	MipmapFilterModeLinear  MipmapFilterMode = 2
)

// OptionalBool is a boolean that may be left undefined.
type OptionalBool uint32

// The defined values.
const (
	OptionalBoolFalse OptionalBool = 0
	OptionalBoolTrue  OptionalBool = 1
)

// PowerPreference chooses among adapters.
type PowerPreference uint32

// PowerPreferenceHighPerformance prefers a discrete GPU.
const PowerPreferenceHighPerformance PowerPreference = 2

// PresentMode is how frames wait for the display.
type PresentMode uint32

// The present modes. Every surface offers Fifo.
const (
	PresentModeFifo      PresentMode = 1
	PresentModeImmediate PresentMode = 3
	PresentModeMailbox   PresentMode = 4
)

// PrimitiveTopology is the kind of primitive that vertices make.
type PrimitiveTopology uint32

// The topologies.
const (
	PrimitiveTopologyPointList     PrimitiveTopology = 1
	PrimitiveTopologyLineList      PrimitiveTopology = 2
	PrimitiveTopologyTriangleList  PrimitiveTopology = 4
	PrimitiveTopologyTriangleStrip PrimitiveTopology = 5
)

// SamplerBindingType is how a shader sees a sampler.
type SamplerBindingType uint32

// SamplerBindingTypeFiltering accepts any sampler but a comparing one.
const (
	SamplerBindingTypeFiltering  SamplerBindingType = 2
	SamplerBindingTypeComparison SamplerBindingType = 4
)

// ShaderStage is a set of stages.
type ShaderStage uint64

// The shader stages.
const (
	ShaderStageVertex   ShaderStage = 1
	ShaderStageFragment ShaderStage = 2
	ShaderStageCompute  ShaderStage = 4
)

// StoreOp is what a pass does with an attachment when it ends.
type StoreOp uint32

// The store operations.
const (
	StoreOpStore   StoreOp = 1
	StoreOpDiscard StoreOp = 2
)

// SurfaceGetCurrentTextureStatus is the outcome of [Surface.GetCurrentTexture].
type SurfaceGetCurrentTextureStatus uint32

// The outcomes from which a surface recovers.
const (
	SurfaceGetCurrentTextureStatusSuccessOptimal    SurfaceGetCurrentTextureStatus = 1
	SurfaceGetCurrentTextureStatusSuccessSuboptimal SurfaceGetCurrentTextureStatus = 2
	SurfaceGetCurrentTextureStatusTimeout           SurfaceGetCurrentTextureStatus = 3
	SurfaceGetCurrentTextureStatusOutdated          SurfaceGetCurrentTextureStatus = 4
	SurfaceGetCurrentTextureStatusLost              SurfaceGetCurrentTextureStatus = 5
)

// TextureAspect selects part of a texel.
type TextureAspect uint32

// TextureAspectAll selects all of it.
const (
	TextureAspectAll       TextureAspect = 1
	TextureAspectDepthOnly TextureAspect = 3
)

// TextureDimension is the number of a texture's axes.
type TextureDimension uint32

// TextureDimension2D has two.
const TextureDimension2D TextureDimension = 2

// TextureFormat is a texel format.
type TextureFormat uint32

// The texel formats.
const (
	TextureFormatUndefined            TextureFormat = 0x00
	TextureFormatRGBA8Unorm           TextureFormat = 0x12
	TextureFormatRGBA8UnormSrgb       TextureFormat = 0x13
	TextureFormatBGRA8Unorm           TextureFormat = 0x17
	TextureFormatBGRA8UnormSrgb       TextureFormat = 0x18
	TextureFormatRGB10A2Unorm         TextureFormat = 0x1a
	TextureFormatRGBA16Float          TextureFormat = 0x22
	TextureFormatRGBA32Uint           TextureFormat = 0x24
	TextureFormatDepth32Float         TextureFormat = 0x2a
	TextureFormatR32Float             TextureFormat = 0x0c
	TextureFormatDepth24PlusStencil8  TextureFormat = 0x29
	TextureFormatDepth32FloatStencil8 TextureFormat = 0x2b
)

// TextureSampleType is what a shader reads from a texture.
type TextureSampleType uint32

// TextureSampleTypeFloat is filterable.
const (
	TextureSampleTypeFloat             TextureSampleType = 2
	TextureSampleTypeUnfilterableFloat TextureSampleType = 3
	TextureSampleTypeDepth             TextureSampleType = 4
	TextureSampleTypeUint              TextureSampleType = 6
)

// StorageTextureAccess is what a shader may do to a storage texture.
type StorageTextureAccess uint32

// StorageTextureAccessWriteOnly is the access that every format allows.
const StorageTextureAccessWriteOnly StorageTextureAccess = 0x02

// TextureUsage is the set of things that a texture may be used for.
type TextureUsage uint64

// The texture usages.
const (
	TextureUsageCopySrc          TextureUsage = 0x01
	TextureUsageCopyDst          TextureUsage = 0x02
	TextureUsageTextureBinding   TextureUsage = 0x04
	TextureUsageStorageBinding   TextureUsage = 0x08
	TextureUsageRenderAttachment TextureUsage = 0x10
)

// TextureViewDimension is the shape of a view.
type TextureViewDimension uint32

// TextureViewDimension2D is one flat layer.
const (
	TextureViewDimension2D      TextureViewDimension = 2
	TextureViewDimension2DArray TextureViewDimension = 3
)

// VertexFormat is the type of a vertex attribute.
type VertexFormat uint32

// The vertex formats.
const (
	VertexFormatFloat32x2 VertexFormat = 0x1d
	VertexFormatFloat32x3 VertexFormat = 0x1e
	VertexFormatFloat32x4 VertexFormat = 0x1f
	VertexFormatUint32    VertexFormat = 0x20
	VertexFormatUint32x4  VertexFormat = 0x23
)

// VertexStepMode says what advances a vertex buffer.
type VertexStepMode uint32

// The step modes.
const (
	VertexStepModeVertex   VertexStepMode = 2
	VertexStepModeInstance VertexStepMode = 3
)

type (
	callbackMode         uint32
	instanceBackend      uint64
	mapAsyncStatus       uint32
	mapMode              uint64
	requestAdapterStatus uint32
	requestDeviceStatus  uint32
	sType                uint32
	status               uint32
)

const (
	callbackModeAllowSpontaneous     callbackMode         = 3
	instanceBackendPrimary           instanceBackend      = 0x2d
	mapAsyncStatusSuccess            mapAsyncStatus       = 1
	mapModeRead                      mapMode              = 1
	requestAdapterStatusSuccess      requestAdapterStatus = 1
	requestDeviceStatusSuccess       requestDeviceStatus  = 1
	sTypeShaderSourceWGSL            sType                = 2
	sTypeSurfaceSourceMetalLayer     sType                = 4
	sTypeSurfaceSourceWindowsHWND    sType                = 5
	sTypeSurfaceSourceXlibWindow     sType                = 6
	sTypeSurfaceSourceWaylandSurface sType                = 7
	sTypeInstanceExtras              sType                = 0x30006
	statusSuccess                    status               = 1
)

// StencilOperation is a change to a stored stencil value.
type StencilOperation uint32

// The stencil operations.
const (
	StencilOperationKeep          StencilOperation = 1
	StencilOperationZero          StencilOperation = 2
	StencilOperationReplace       StencilOperation = 3
	StencilOperationInvert        StencilOperation = 4
	StencilOperationIncrementWrap StencilOperation = 7
	StencilOperationDecrementWrap StencilOperation = 8
)

// FeatureName is something that not every adapter offers.
type FeatureName uint32

// FeatureNameDepth32FloatStencil8 allows the texture format of that name.
const FeatureNameDepth32FloatStencil8 FeatureName = 2
