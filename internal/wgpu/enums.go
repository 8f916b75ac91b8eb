package wgpu

// The enums and flag sets of webgpu.h.
//
//nolint:revive // The header explains each one.
type (
	AdapterType                    uint32
	AddressMode                    uint32
	BackendType                    uint32
	BlendFactor                    uint32
	BlendOperation                 uint32
	BufferBindingType              uint32
	BufferUsage                    uint64
	ColorWriteMask                 uint64
	CompareFunction                uint32
	CullMode                       uint32
	FeatureName                    uint32
	FilterMode                     uint32
	FrontFace                      uint32
	IndexFormat                    uint32
	LoadOp                         uint32
	MipmapFilterMode               uint32
	OptionalBool                   uint32
	PowerPreference                uint32
	PresentMode                    uint32
	PrimitiveTopology              uint32
	SType                          uint32
	SamplerBindingType             uint32
	ShaderStage                    uint64
	StencilOperation               uint32
	StorageTextureAccess           uint32
	StoreOp                        uint32
	SurfaceGetCurrentTextureStatus uint32
	TextureAspect                  uint32
	TextureDimension               uint32
	TextureFormat                  uint32
	TextureSampleType              uint32
	TextureUsage                   uint64
	TextureViewDimension           uint32
	VertexFormat                   uint32
	VertexStepMode                 uint32

	callbackMode         uint32
	instanceBackend      uint64
	instanceFlag         uint64
	mapAsyncStatus       uint32
	mapMode              uint64
	requestAdapterStatus uint32
	requestDeviceStatus  uint32
	status               uint32
)

// The values that the engine uses. Each is named for its type and its C name, so that a test
// can hold every one of them against the header.
const (
	AdapterTypeCPU AdapterType = 3

	AddressModeClampToEdge  AddressMode = 1
	AddressModeRepeat       AddressMode = 2
	AddressModeMirrorRepeat AddressMode = 3

	BackendTypeD3D12  BackendType = 4
	BackendTypeMetal  BackendType = 5
	BackendTypeVulkan BackendType = 6

	BlendFactorZero             BlendFactor = 1
	BlendFactorOne              BlendFactor = 2
	BlendFactorOneMinusSrcAlpha BlendFactor = 6
	BlendFactorDst              BlendFactor = 7
	BlendFactorConstant         BlendFactor = 12
	BlendFactorOneMinusConstant BlendFactor = 13

	BlendOperationAdd BlendOperation = 1

	BufferBindingTypeUniform         BufferBindingType = 2
	BufferBindingTypeStorage         BufferBindingType = 3
	BufferBindingTypeReadOnlyStorage BufferBindingType = 4

	BufferUsageMapRead  BufferUsage = 0x01
	BufferUsageMapWrite BufferUsage = 0x02
	BufferUsageCopySrc  BufferUsage = 0x04
	BufferUsageCopyDst  BufferUsage = 0x08
	BufferUsageIndex    BufferUsage = 0x10
	BufferUsageVertex   BufferUsage = 0x20
	BufferUsageUniform  BufferUsage = 0x40
	BufferUsageStorage  BufferUsage = 0x80

	ColorWriteMaskNone ColorWriteMask = 0x0
	ColorWriteMaskAll  ColorWriteMask = 0xf

	CompareFunctionNever        CompareFunction = 1
	CompareFunctionLess         CompareFunction = 2
	CompareFunctionEqual        CompareFunction = 3
	CompareFunctionLessEqual    CompareFunction = 4
	CompareFunctionGreater      CompareFunction = 5
	CompareFunctionNotEqual     CompareFunction = 6
	CompareFunctionGreaterEqual CompareFunction = 7
	CompareFunctionAlways       CompareFunction = 8

	CullModeNone  CullMode = 1
	CullModeFront CullMode = 2
	CullModeBack  CullMode = 3

	FeatureNameDepth32FloatStencil8 FeatureName = 2

	FilterModeNearest FilterMode = 1
	FilterModeLinear  FilterMode = 2

	FrontFaceCCW FrontFace = 1
	FrontFaceCW  FrontFace = 2

	IndexFormatUint16 IndexFormat = 1
	IndexFormatUint32 IndexFormat = 2

	LoadOpLoad  LoadOp = 1
	LoadOpClear LoadOp = 2

	MipmapFilterModeNearest MipmapFilterMode = 1
	MipmapFilterModeLinear  MipmapFilterMode = 2

	OptionalBoolFalse OptionalBool = 0
	OptionalBoolTrue  OptionalBool = 1

	PowerPreferenceHighPerformance PowerPreference = 2

	PresentModeFifo      PresentMode = 1 // which every surface offers
	PresentModeImmediate PresentMode = 3
	PresentModeMailbox   PresentMode = 4

	PrimitiveTopologyPointList     PrimitiveTopology = 1
	PrimitiveTopologyLineList      PrimitiveTopology = 2
	PrimitiveTopologyTriangleList  PrimitiveTopology = 4
	PrimitiveTopologyTriangleStrip PrimitiveTopology = 5

	SamplerBindingTypeFiltering  SamplerBindingType = 2
	SamplerBindingTypeComparison SamplerBindingType = 4

	ShaderStageVertex   ShaderStage = 1
	ShaderStageFragment ShaderStage = 2
	ShaderStageCompute  ShaderStage = 4

	StencilOperationKeep          StencilOperation = 1
	StencilOperationZero          StencilOperation = 2
	StencilOperationReplace       StencilOperation = 3
	StencilOperationInvert        StencilOperation = 4
	StencilOperationIncrementWrap StencilOperation = 7
	StencilOperationDecrementWrap StencilOperation = 8

	StorageTextureAccessWriteOnly StorageTextureAccess = 0x02 // which every format allows

	StoreOpStore   StoreOp = 1
	StoreOpDiscard StoreOp = 2

	SurfaceGetCurrentTextureStatusSuccessOptimal    SurfaceGetCurrentTextureStatus = 1
	SurfaceGetCurrentTextureStatusSuccessSuboptimal SurfaceGetCurrentTextureStatus = 2
	SurfaceGetCurrentTextureStatusTimeout           SurfaceGetCurrentTextureStatus = 3
	SurfaceGetCurrentTextureStatusOutdated          SurfaceGetCurrentTextureStatus = 4
	SurfaceGetCurrentTextureStatusLost              SurfaceGetCurrentTextureStatus = 5

	TextureAspectAll       TextureAspect = 1
	TextureAspectDepthOnly TextureAspect = 3

	TextureDimension2D TextureDimension = 2

	TextureFormatUndefined            TextureFormat = 0x00
	TextureFormatR32Float             TextureFormat = 0x0c
	TextureFormatRGBA8Unorm           TextureFormat = 0x12
	TextureFormatRGBA8UnormSrgb       TextureFormat = 0x13
	TextureFormatBGRA8Unorm           TextureFormat = 0x17
	TextureFormatBGRA8UnormSrgb       TextureFormat = 0x18
	TextureFormatRGB10A2Unorm         TextureFormat = 0x1a
	TextureFormatRGBA16Float          TextureFormat = 0x22
	TextureFormatRGBA32Uint           TextureFormat = 0x24
	TextureFormatDepth24PlusStencil8  TextureFormat = 0x29
	TextureFormatDepth32Float         TextureFormat = 0x2a
	TextureFormatDepth32FloatStencil8 TextureFormat = 0x2b

	TextureSampleTypeFloat             TextureSampleType = 2
	TextureSampleTypeUnfilterableFloat TextureSampleType = 3
	TextureSampleTypeDepth             TextureSampleType = 4
	TextureSampleTypeUint              TextureSampleType = 6

	TextureUsageCopySrc          TextureUsage = 0x01
	TextureUsageCopyDst          TextureUsage = 0x02
	TextureUsageTextureBinding   TextureUsage = 0x04
	TextureUsageStorageBinding   TextureUsage = 0x08
	TextureUsageRenderAttachment TextureUsage = 0x10

	TextureViewDimension2D      TextureViewDimension = 2
	TextureViewDimension2DArray TextureViewDimension = 3

	VertexFormatFloat32x2 VertexFormat = 0x1d
	VertexFormatFloat32x3 VertexFormat = 0x1e
	VertexFormatFloat32x4 VertexFormat = 0x1f
	VertexFormatUint32    VertexFormat = 0x20
	VertexFormatUint32x4  VertexFormat = 0x23

	VertexStepModeVertex   VertexStepMode = 2
	VertexStepModeInstance VertexStepMode = 3

	callbackModeAllowSpontaneous     callbackMode         = 3
	instanceFlagDiscardHalLabels     instanceFlag         = 4
	instanceBackendPrimary           instanceBackend      = 0x2d
	mapAsyncStatusSuccess            mapAsyncStatus       = 1
	mapModeRead                      mapMode              = 1
	requestAdapterStatusSuccess      requestAdapterStatus = 1
	requestDeviceStatusSuccess       requestDeviceStatus  = 1
	STypeShaderSourceWGSL            SType                = 2
	STypeSurfaceSourceMetalLayer     SType                = 4
	STypeSurfaceSourceWindowsHWND    SType                = 5
	STypeSurfaceSourceXlibWindow     SType                = 6
	STypeSurfaceSourceWaylandSurface SType                = 7
	STypeInstanceExtras              SType                = 0x30006
	statusSuccess                    status               = 1
)
