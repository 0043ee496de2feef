/* Compiles only if every entry of the plugin's declarations.def agrees with NVIDIA's headers. */
#include <stdbool.h> /* which theirs use and do not include */

#include <cupti_activity.h>
#include <cupti_pmsampling.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <nvml.h>
#include <nvtx3/nvToolsExt.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define SAME(left, right, name) _Static_assert((left) == (right), "differs: " name);
#define SAME_TYPE(left, right, name) SAME(__builtin_types_compatible_p(left, right), 1, name)

#if CUDA_VERSION >= 13010
#define NEWER_FIELD FIELD
#else
#define NEWER_FIELD(type, name)
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations. */
/* First our structs, under other names. */
#define TYPE(type, name) SAME_TYPE(type, name, #name)
#define CONSTANT(name, value) SAME(name, value, #name)
#define FIELD(type, name) __typeof__(type)(name);
#define RECORD(kind, name, fields) typedef kind{fields} our_##name;
#define UNREAD_FIELD FIELD
#define RECORD_START(name, fields) RECORD(struct, name, fields)
#define SIZED_STRUCT(name, fields) \
    RECORD(struct, name, fields char end[];) \
    SAME(offsetof(our_##name, end), name##_STRUCT_SIZE, #name)
#include "vendor/declarations.def"

/* Then their fields, in a function for each struct. */
#undef FIELD
#undef UNREAD_FIELD
#undef RECORD
#undef RECORD_START
#undef SIZED_STRUCT
#define FIELD(type, name) \
    SAME(offsetof(ours, name), offsetof(theirs, name), #name) \
    SAME_TYPE(type, __typeof__(((theirs *)0)->name), #name)
#define UNREAD_FIELD(type, name)
#define RECORD_START(name, fields) \
    void check_##name(void) \
    { \
        typedef our_##name ours; \
        typedef name theirs; \
        fields \
    }
#define RECORD(kind, name, fields) \
    SAME(sizeof(our_##name), sizeof(name), #name) \
    SAME(_Alignof(our_##name), _Alignof(name), #name) \
    RECORD_START(name, fields)
#define SIZED_STRUCT(name, fields) RECORD(struct, name, fields)
#include "vendor/declarations.def"
/* NOLINTEND(bugprone-macro-parentheses) */

#define FUNCTION(result, name, ...) SAME_TYPE(result(__VA_ARGS__), __typeof__(name), #name)
CUDA_FUNCTIONS(FUNCTION)
CUPTI_FUNCTIONS(FUNCTION)
RANGE_FUNCTIONS(FUNCTION)
TRACING_FUNCTIONS(FUNCTION)
NVML_FUNCTIONS(FUNCTION)
