/* Putting a hook before a function of a library that is loaded already. It changes tables of the
 * dynamic loader's, and no code. */
#ifndef NVIDIA_CUDA_PROGRAM_SYMBOLS_H
#define NVIDIA_CUDA_PROGRAM_SYMBOLS_H

#include <stddef.h>

typedef struct symbol_hook {
    const char *name;
    void *hook;
    void **real; /* receives the function, or NULL if the library has none */
} symbol_hook;

/* For all who look the names up from now on. `library` is a handle from dlopen. */
void symbols_hook_exports(void *library, const symbol_hook *hooks, size_t count);

/* After that, for the objects that were bound to those functions before. */
void symbols_hook_imports(const symbol_hook *hooks, size_t count);

#endif
