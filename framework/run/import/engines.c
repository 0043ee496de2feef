#include "run/import/engines.h"

#include "util/array.h"

#include <string.h>

static const struct {
    const char *engine; /* how its name starts */
    const char *advice;
} engines[] = {
    {"ggml", "set GGML_VK_DEBUG_MARKERS=1, and ggml names its kernels"},
    {"Godot", "run Godot with --verbose, and it labels its passes"},
    {"DXVK", "set DXVK_DEBUG=markers, and DXVK labels its passes"},
    {"wgpu", "give wgpu the instance flag DEBUG (WGPU_DEBUG=1, if the program reads wgpu's "
             "variables), and it passes its labels on"},
    {"Dawn",
     "turn on Dawn's toggle use_user_defined_labels_in_backend, and it passes its labels on"},
    {"mesa zink", "set MESA_GPU_TRACES=markers, and zink labels its work"},
};

const char *gtally_name_switch_of(const char *engine)
{
    for (size_t i = 0; engine && i < GTALLY_COUNT_OF(engines); i++) {
        if (strncmp(engine, engines[i].engine, strlen(engines[i].engine)) == 0)
            return engines[i].advice;
    }
    return NULL;
}
