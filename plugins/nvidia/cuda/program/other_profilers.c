#include "cuda/program/other_profilers.h"

#include "cuda/program/symbols.h"
#include "cuda/program/tracer.h"
#include "vendor/cupti_library.h"

#include <stdatomic.h>

/* A client's first call is one of these. None has more than four arguments, all in registers. */
#define FIRST_CALLS(EACH) \
    EACH(cuptiSubscribe) \
    EACH(cuptiSubscribe_v2) \
    EACH(cuptiActivityRegisterCallbacks) \
    EACH(cuptiActivityRegisterTimestampCallback) \
    EACH(cuptiActivitySetAttribute) \
    EACH(cuptiActivityEnable) \
    EACH(cuptiActivityEnableContext) \
    EACH(cuptiFinalize)

typedef CUptiResult (*cupti_function)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

#define DEFINE_HOOK(name) \
    static void *real_##name; \
    static CUptiResult hook_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) \
    { \
        tracer_give_way(); \
        return ((cupti_function)real_##name)(a, b, c, d); \
    }
FIRST_CALLS(DEFINE_HOOK)

static void *real_get_export_table;
static const void *our_cupti; /* where it is loaded */
static bool has_ours_started;

/* The driver serves the first copy for good, even after cuptiFinalize. */
static void note_other_copy(const char *path)
{
    static atomic_bool has_told;
    if (has_ours_started && !atomic_exchange(&has_told, true))
        tracer_note(GTALLY_LOG_ERROR,
                    "the program's own profiler cannot work, since it uses a second copy of CUPTI; "
                    "turn it off, or set GPUTALLY_CUPTI to %s",
                    path);
}

/* Every copy of CUPTI starts by asking the driver for its private tables. */
static CUresult hook_get_export_table(const void **table, const CUuuid *id)
{
    Dl_info caller = {0};
    if (dladdr(__builtin_return_address(0), &caller) && caller.dli_fbase == our_cupti)
        has_ours_started = true;
    else if (caller.dli_fname && is_cupti_file(caller.dli_fname))
        note_other_copy(caller.dli_fname);
    return ((__typeof__(&hook_get_export_table))real_get_export_table)(table, id);
}

/* Nothing in CUPTI says whether it has a client for its activity records. But any call starts it,
 * so if ours does not, an earlier one has. */
bool other_profilers_came_first(void *cupti)
{
    static const symbol_hook hook = {"cuGetExportTable", (void *)hook_get_export_table,
                                     &real_get_export_table};
    Dl_info found;
    void *driver = dlopen(CUDA_LIBRARY, LIBRARY_FLAGS);
    if (!driver || !dladdr(dlsym(cupti, "cuptiSubscribe"), &found))
        return false;
    our_cupti = found.dli_fbase;
    symbols_hook_exports(driver, &hook, 1);
    const bool is_hooked = dlsym(driver, hook.name) == hook.hook;
    dlclose(driver);
    return tracer.cupti.cuptiActivityFlushAll(0) == CUPTI_SUCCESS && is_hooked && !has_ours_started;
}

void other_profilers_watch(void *cupti)
{
#define LIST_HOOK(name) {#name, (void *)hook_##name, &real_##name},
    static const symbol_hook hooks[] = {FIRST_CALLS(LIST_HOOK)};
    symbols_hook_exports(cupti, hooks, GTALLY_COUNT_OF(hooks));
    symbols_hook_imports(hooks, GTALLY_COUNT_OF(hooks));
}
