#include "cuda/program/kernels.h"

#include "cuda/program/kernel_name.h"
#include "cuda/program/tracer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, bytes, hash) ((hash) = (unsigned)XXH3_64bits(key, bytes))
#include <uthash.h>

typedef struct known_kernel {
    UT_hash_handle hh;
    uint32_t pipeline;
    char symbol[];
} known_kernel;

static known_kernel *kernels;

/* The hash is of the signature, since a symbol in an anonymous namespace depends on the folder that
 * it was compiled in. */
static uint32_t add_pipeline(const char *symbol)
{
    kernel_name name;
    if (!kernel_name_make(symbol, &name))
        return 0;
    const gtally_event_pipeline pipeline = {.struct_size = sizeof pipeline,
                                            .hash =
                                                XXH3_64bits(name.signature, strlen(name.signature)),
                                            .name = name.stem,
                                            .qualifiers = name.qualifiers,
                                            .signature = name.signature};
    const uint32_t id = tracer.sink->add_pipeline(tracer_producer(), &pipeline);
    kernel_name_release(&name);
    return id;
}

uint32_t kernel_pipeline(const char *symbol)
{
    const size_t length = strlen(symbol);
    known_kernel *kernel;
    HASH_FIND(hh, kernels, symbol, length, kernel);
    if (kernel)
        return kernel->pipeline;
    const uint32_t pipeline = add_pipeline(symbol);
    if (!(kernel = calloc(1, sizeof *kernel + length + 1)))
        return pipeline;
    kernel->pipeline = pipeline;
    memcpy(kernel->symbol, symbol, length);
    HASH_ADD_KEYPTR(hh, kernels, kernel->symbol, length, kernel);
    if (!kernel->hh.tbl)
        free(kernel);
    return pipeline;
}
