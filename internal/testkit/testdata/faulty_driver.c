// A Vulkan driver that passes every call on to the one at REAL, and has the faults that real
// GPUs do. A fault is on while a file of its name is in FOLDER.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEVICE_LOST = -4, SUBOPTIMAL = 1000001003 };

// Every function that is wrapped takes up to six integers or pointers.
#define PARAMETERS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f
#define ARGUMENTS a, b, c, d, e, f
typedef int (*function)(PARAMETERS);
typedef void *(*lookup)(void *, const char *);

static int lost;
static lookup device_lookup;

static int is_on(const char *fault) {
	char path[4096];
	snprintf(path, sizeof path, "%s/%s", FOLDER, fault);
	return access(path, F_OK) == 0;
}

// The device is lost in a function whose fault is on, and stays lost.
#define LOSABLE(name) \
	static function real_##name; \
	static int wrapped_##name(PARAMETERS) { \
		lost = lost || is_on(#name); \
		return lost ? DEVICE_LOST : real_##name(ARGUMENTS); \
	}
LOSABLE(vkWaitSemaphores)
LOSABLE(vkGetSemaphoreCounterValue)
LOSABLE(vkQueueSubmit)

static function real_vkCreateDevice, real_vkAcquireNextImageKHR, real_vkCreateSwapchainKHR, real_vkGetPhysicalDeviceSurfaceSupportKHR;

static int wrapped_vkCreateDevice(PARAMETERS) {
	lost = 0;
	return real_vkCreateDevice(ARGUMENTS);
}

static int wrapped_vkAcquireNextImageKHR(PARAMETERS) {
	int result = real_vkAcquireNextImageKHR(ARGUMENTS);
	return result == 0 && is_on("suboptimal") ? SUBOPTIMAL : result;
}

// The file "swapchains" gains a byte for each.
static int wrapped_vkCreateSwapchainKHR(PARAMETERS) {
	FILE *tally = fopen(FOLDER "/swapchains", "a");
	fputc('.', tally);
	fclose(tally);
	return real_vkCreateSwapchainKHR(ARGUMENTS);
}

static int wrapped_vkGetPhysicalDeviceSurfaceSupportKHR(PARAMETERS) {
	int result = real_vkGetPhysicalDeviceSurfaceSupportKHR(ARGUMENTS);
	*(uint32_t *)d &= !is_on("headless");
	return result;
}

// A headless GPU claims to be a discrete one, and so the fastest.
static function real_vkGetPhysicalDeviceProperties, real_vkGetPhysicalDeviceProperties2;
enum { TYPE_OFFSET = 16, CHAIN_SIZE = 16, DISCRETE = 2 };

static int wrapped_vkGetPhysicalDeviceProperties(PARAMETERS) {
	real_vkGetPhysicalDeviceProperties(ARGUMENTS);
	if (is_on("headless")) *(uint32_t *)(b + TYPE_OFFSET) = DISCRETE;
	return 0;
}

static int wrapped_vkGetPhysicalDeviceProperties2(PARAMETERS) {
	real_vkGetPhysicalDeviceProperties2(ARGUMENTS);
	if (is_on("headless")) *(uint32_t *)(b + CHAIN_SIZE + TYPE_OFFSET) = DISCRETE;
	return 0;
}

static void *wrap(const char *name, void *real);

static void *wrapped_lookup(void *device, const char *name) { return wrap(name, device_lookup(device, name)); }

#define WRAP(wanted) \
	if (!strcmp(name, #wanted) || !strcmp(name, #wanted "KHR")) { \
		real_##wanted = real; \
		return wrapped_##wanted; \
	}

static void *wrap(const char *name, void *real) {
	if (!real) return NULL;
	WRAP(vkWaitSemaphores)
	WRAP(vkGetSemaphoreCounterValue)
	WRAP(vkQueueSubmit)
	WRAP(vkCreateDevice)
	WRAP(vkAcquireNextImageKHR)
	WRAP(vkCreateSwapchainKHR)
	WRAP(vkGetPhysicalDeviceSurfaceSupportKHR)
	WRAP(vkGetPhysicalDeviceProperties)
	WRAP(vkGetPhysicalDeviceProperties2)
	if (!strcmp(name, "vkGetDeviceProcAddr")) {
		device_lookup = real;
		return wrapped_lookup;
	}
	return real;
}

static void *symbol(const char *name) { return dlsym(dlopen(REAL, RTLD_NOW), name); }

void *vk_icdGetInstanceProcAddr(void *instance, const char *name) {
	return wrap(name, ((lookup)symbol("vk_icdGetInstanceProcAddr"))(instance, name));
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
	return ((int (*)(uint32_t *))symbol("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}
