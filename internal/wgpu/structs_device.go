package wgpu

// These structs mirror the C structs of the same names, field for field.

// StringView is UTF-8 text with a length.
type StringView struct {
	data   *byte
	length int
}

type chainedStruct struct {
	_     *chainedStruct
	sType SType
}

type instanceDescriptor struct {
	nextInChain *chainedStruct
	_           [3]uintptr // the capabilities
}

type instanceExtras struct {
	chain    chainedStruct
	backends instanceBackend
	flags    instanceFlag
	_, _, _  uint32
	_        StringView
	_, _     uint32
	_, _     *uint8
}

// RequestAdapterOptions chooses an adapter.
type RequestAdapterOptions struct {
	_                    *chainedStruct
	_                    uint32
	PowerPreference      PowerPreference
	ForceFallbackAdapter Bool
	BackendType          BackendType
	CompatibleSurface    Surface
}

type adapterInfo struct {
	_                                         *chainedStruct
	vendor, architecture, device, description StringView
	backendType                               BackendType
	adapterType                               AdapterType
	vendorID, deviceID                        uint32
}

// Limits are those of an adapter or a device.
type Limits struct {
	_ *chainedStruct

	MaxTextureDimension1D, MaxTextureDimension2D, MaxTextureDimension3D uint32
	MaxTextureArrayLayers                                               uint32
	MaxBindGroups, MaxBindGroupsPlusVertexBuffers                       uint32
	MaxBindingsPerBindGroup                                             uint32
	MaxDynamicUniformBuffersPerPipelineLayout                           uint32
	MaxDynamicStorageBuffersPerPipelineLayout                           uint32
	MaxSampledTexturesPerShaderStage, MaxSamplersPerShaderStage         uint32
	MaxStorageBuffersPerShaderStage, MaxStorageTexturesPerShaderStage   uint32
	MaxUniformBuffersPerShaderStage                                     uint32
	MaxUniformBufferBindingSize, MaxStorageBufferBindingSize            uint64
	MinUniformBufferOffsetAlignment, MinStorageBufferOffsetAlignment    uint32
	MaxVertexBuffers                                                    uint32
	MaxBufferSize                                                       uint64
	MaxVertexAttributes, MaxVertexBufferArrayStride                     uint32
	MaxInterStageShaderVariables                                        uint32
	MaxColorAttachments, MaxColorAttachmentBytesPerSample               uint32
	MaxComputeWorkgroupStorageSize, MaxComputeInvocationsPerWorkgroup   uint32
	MaxComputeWorkgroupSizeX, MaxComputeWorkgroupSizeY                  uint32
	MaxComputeWorkgroupSizeZ, MaxComputeWorkgroupsPerDimension          uint32
}

type deviceDescriptor struct {
	_                           *chainedStruct
	_                           StringView
	requiredFeatureCount        int
	requiredFeatures            *FeatureName
	requiredLimits              *Limits
	_                           [3]uintptr // the default queue
	deviceLostCallbackInfo      callbackInfo
	uncapturedErrorCallbackInfo uncapturedErrorCallbackInfo
}

// callbackInfo stands for all the C structs that describe a callback with a mode.
type callbackInfo struct {
	_         *chainedStruct
	mode      callbackMode
	callback  uintptr
	userdata1 *reply
	_         uintptr
}

type uncapturedErrorCallbackInfo struct {
	_         *chainedStruct
	callback  uintptr
	userdata1 *reply
	_         uintptr
}

type registryReport struct {
	_               int
	numKeptFromUser int
	_, _            int
}

type globalReport struct {
	surfaces registryReport
	hub      [17]registryReport
}

type surfaceDescriptor struct {
	nextInChain *chainedStruct
	_           StringView
}

// surfaceSource stands for the C structs of all the window systems, which hold one or two handles.
type surfaceSource struct {
	chain   chainedStruct
	handles [2]uintptr
}

type surfaceCapabilities struct {
	_                *chainedStruct
	usages           TextureUsage
	formatCount      int
	formats          *TextureFormat
	presentModeCount int
	presentModes     *PresentMode
	alphaModeCount   int
	alphaModes       *uint32
}

type surfaceConfiguration struct {
	_             *chainedStruct
	device        uintptr
	format        TextureFormat
	usage         TextureUsage
	width, height uint32
	_             int
	_             *TextureFormat
	_             uint32
	presentMode   PresentMode
}

type surfaceTexture struct {
	_       *chainedStruct
	texture Texture
	status  SurfaceGetCurrentTextureStatus
}
