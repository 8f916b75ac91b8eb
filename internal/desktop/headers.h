// SDL is found where go-sdl2 finds it: on Windows in the compiler's own folders, and elsewhere
// by pkg-config.
#ifdef _WIN32
#define SDL_MAIN_HANDLED
#include <SDL2/SDL.h>
#include <SDL2/SDL_syswm.h>
#else
#include <SDL.h>
#include <SDL_syswm.h>
#endif
