#include "kernels.h"

#include <xxhash.h>

enum { MOST_QUALIFIERS = 32 };

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* An entry for a handle is replaced when the driver gives that handle out again, so no table needs
 * to count references. */
typedef struct known_program {
    cl_program handle;
    uint64_t code;     /* the hash of its source, IL or binaries */
    uint64_t options;  /* and of its build options */
    char *definitions; /* their plain macros, apart by spaces; or NULL */
    UT_hash_handle hh;
} known_program;

typedef struct known_id {
    uint64_t key;
    uint32_t pipeline;
    UT_hash_handle hh;
} known_id;

static known_program *programs;
static known_id *by_handle;
static known_id *by_hash;

static uint32_t find_id(known_id *const *table, uint64_t key)
{
    known_id *entry;
    layer_lock();
    HASH_FIND(hh, *table, &key, sizeof key, entry);
    const uint32_t pipeline = entry ? entry->pipeline : 0;
    layer_unlock();
    return pipeline;
}

static void set_id(known_id **table, uint64_t key, uint32_t pipeline)
{
    known_id *entry;
    layer_lock();
    HASH_FIND(hh, *table, &key, sizeof key, entry);
    if (!entry && pipeline && (entry = calloc(1, sizeof *entry))) {
        entry->key = key;
        HASH_ADD(hh, *table, key, sizeof key, entry);
    }
    if (entry)
        entry->pipeline = pipeline;
    layer_unlock();
}

/* The caller holds the lock. */
static known_program *program_entry(cl_program handle)
{
    known_program *program;
    HASH_FIND_PTR(programs, &handle, program);
    if (!program && (program = calloc(1, sizeof *program))) {
        program->handle = handle;
        HASH_ADD_PTR(programs, handle, program);
    }
    return program;
}

static cl_program set_code(cl_program handle, uint64_t code)
{
    layer_lock();
    known_program *program = handle ? program_entry(handle) : NULL;
    if (program)
        program->code = code;
    layer_unlock();
    return handle;
}

/* A number or a short word, as a template's argument is. Strings, paths and code are private. */
static bool is_plain_macro(const char *definition)
{
    enum { LONGEST_VALUE = 16 };
    const char *value = definition + strspn(definition, WORD_CHARACTERS);
    if (*value != '=')
        return !*value;
    const size_t length = strspn(++value, WORD_CHARACTERS "+-.");
    return !value[length] && length <= LONGEST_VALUE;
}

/* Folders for includes differ between two checkouts of the same code, and paths are private. */
static void set_options(cl_program handle, const char *options)
{
    char *words = strdup(options ? options : "");
    char *definitions = words ? calloc(strlen(words) + 2, 1) : NULL;
    char *end = definitions;
    uint64_t hash = 0;
    char *rest = NULL;
    for (char *word = definitions ? strtok_r(words, " \t\n", &rest) : NULL; word;
         word = strtok_r(NULL, " \t\n", &rest)) {
        const bool is_folder = strncmp(word, "-I", 2) == 0;
        const bool is_macro = strncmp(word, "-D", 2) == 0;
        if (is_folder || is_macro)
            word = word[2] ? word + 2 : strtok_r(NULL, " \t\n", &rest);
        if (!word)
            break;
        if (!is_folder)
            hash = XXH3_64bits_withSeed(word, strlen(word), hash);
        if (is_macro && is_plain_macro(word))
            end = stpcpy(stpcpy(end, word), " ");
    }
    free(words);
    layer_lock();
    known_program *program = handle ? program_entry(handle) : NULL;
    if (program) {
        free(program->definitions);
        program->definitions = definitions;
        program->options = hash;
    }
    layer_unlock();
    if (!program)
        free(definitions);
}

/* Gives a copy of its definitions too, unless that is NULL. */
static uint64_t hash_program(cl_program handle, uint64_t seed, char **definitions)
{
    const known_program *program;
    layer_lock();
    HASH_FIND_PTR(programs, &handle, program);
    const uint64_t parts[] = {program ? program->code : 0, program ? program->options : 0};
    if (definitions)
        *definitions = program && program->definitions ? strdup(program->definitions) : NULL;
    layer_unlock();
    return XXH3_64bits_withSeed(parts, sizeof parts, seed);
}

/* PyOpenCL ends each source with a random name, to get past the driver's cache. */
static uint64_t hash_source(const char *text, size_t length, uint64_t seed)
{
    static const char mark[] = "\n\n__constant int pyopencl_defeat_cache_";
    const char *random = memmem(text, length, mark, strlen(mark));
    return XXH3_64bits_withSeed(text, random ? (size_t)(random - text) : length, seed);
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *result)
{
    cl_program handle = next.clCreateProgramWithSource(context, count, strings, lengths, result);
    uint64_t hash = 0;
    for (cl_uint i = 0; handle && i < count; i++)
        hash =
            hash_source(strings[i], lengths && lengths[i] ? lengths[i] : strlen(strings[i]), hash);
    return set_code(handle, hash);
}

static cl_program create_with_il(cl_context context, const void *il, size_t length, cl_int *result)
{
    cl_program handle = next.clCreateProgramWithIL(context, il, length, result);
    return set_code(handle, handle ? XXH3_64bits(il, length) : 0);
}

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *result)
{
    cl_program handle = next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                       statuses, result);
    return set_code(handle, handle ? XXH3_64bits(binaries[0], lengths[0]) : 0);
}

static cl_program create_built_in(cl_context context, cl_uint count, const cl_device_id *devices,
                                  const char *names, cl_int *result)
{
    cl_program handle =
        next.clCreateProgramWithBuiltInKernels(context, count, devices, names, result);
    set_options(handle, NULL);
    return set_code(handle, 0);
}

typedef void (*build_callback)(cl_program, void *);

/* The options come first, since the callback may already run a kernel. */
static cl_int build_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                            const char *options, build_callback callback, void *user_data)
{
    set_options(handle, options);
    return next.clBuildProgram(handle, count, devices, options, callback, user_data);
}

static cl_int compile_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *headers,
                              const char **header_names, build_callback callback, void *user_data)
{
    set_options(handle, options);
    return next.clCompileProgram(handle, count, devices, options, header_count, headers,
                                 header_names, callback, user_data);
}

static cl_program link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                               const char *options, cl_uint input_count, const cl_program *inputs,
                               build_callback callback, void *user_data, cl_int *result)
{
    cl_program handle = next.clLinkProgram(context, count, devices, options, input_count, inputs,
                                           callback, user_data, result);
    uint64_t hash = 0;
    for (cl_uint i = 0; handle && i < input_count; i++)
        hash = hash_program(inputs[i], hash, NULL);
    set_options(handle, options);
    return set_code(handle, hash);
}

static cl_kernel renew(cl_kernel kernel)
{
    set_id(&by_handle, (uintptr_t)kernel, 0);
    return kernel;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *result)
{
    return renew(next.clCreateKernel(program, name, result));
}

static cl_kernel clone_kernel(cl_kernel source, cl_int *result)
{
    return renew(next.clCloneKernel(source, result));
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    cl_uint own_count = 0;
    if (!count)
        count = &own_count;
    const cl_int result = next.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; result == CL_SUCCESS && kernels && i < *count; i++)
        renew(kernels[i]);
    return result;
}

static uint32_t add_pipeline(const char *name, cl_program program)
{
    char *definitions;
    const uint64_t hash = hash_program(program, XXH3_64bits(name, strlen(name)), &definitions);
    uint32_t id = find_id(&by_hash, hash);
    if (!id) {
        const char *qualifiers[MOST_QUALIFIERS + 1] = {0};
        char *rest = definitions;
        for (int i = 0; rest && *rest && i < MOST_QUALIFIERS; i++)
            qualifiers[i] = strsep(&rest, " ");
        const gtally_event_pipeline pipeline = {sizeof pipeline, hash, name, qualifiers, NULL};
        id = sink->add_pipeline(layer_producer(), &pipeline);
        set_id(&by_hash, hash, id);
    }
    free(definitions);
    return id;
}

uint32_t kernel_pipeline(cl_kernel kernel)
{
    uint32_t id = find_id(&by_handle, (uintptr_t)kernel);
    size_t size;
    if (id || !kernel ||
        next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size) != CL_SUCCESS)
        return id;
    char *name = calloc(size + 1, 1);
    cl_program program = NULL;
    if (name) {
        next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
        next.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program, NULL);
        id = add_pipeline(name, program);
        set_id(&by_handle, (uintptr_t)kernel, id);
    }
    free(name);
    return id;
}

void kernels_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateProgramWithSource = create_with_source;
    hooks->clCreateProgramWithIL = create_with_il;
    hooks->clCreateProgramWithBinary = create_with_binary;
    hooks->clCreateProgramWithBuiltInKernels = create_built_in;
    hooks->clBuildProgram = build_program;
    hooks->clCompileProgram = compile_program;
    hooks->clLinkProgram = link_program;
    hooks->clCreateKernel = create_kernel;
    hooks->clCloneKernel = clone_kernel;
    hooks->clCreateKernelsInProgram = create_kernels;
}

void kernels_after_fork(void)
{
    for (known_id *entry = by_handle; entry; entry = entry->hh.next)
        entry->pipeline = 0;
    for (known_id *entry = by_hash; entry; entry = entry->hh.next)
        entry->pipeline = 0;
}
