/* The environment variables that put the layer into a program and tell it what to measure. */
#ifndef GTALLY_LAUNCH_LAYER_SETUP_H
#define GTALLY_LAUNCH_LAYER_SETUP_H

#include "records/format.h"
#include "util/environment.h"

#include <gputally/plan.h>

/* Where the Vulkan loader looks for layers. For its kind, either of the others takes the place of
 * the first. */
#define GTALLY_DATA_FOLDERS "XDG_DATA_DIRS"
#define GTALLY_IMPLICIT_FOLDERS "VK_IMPLICIT_LAYER_PATH"
#define GTALLY_EXPLICIT_FOLDERS "VK_LAYER_PATH"

/* Newer loaders search these too, which outlast a script that replaces GTALLY_DATA_FOLDERS. */
#define GTALLY_ADDED_IMPLICIT_FOLDERS "VK_ADD_IMPLICIT_LAYER_PATH"
#define GTALLY_ADDED_EXPLICIT_FOLDERS "VK_ADD_LAYER_PATH"

/* The layers that it keeps whatever VK_LOADER_LAYERS_DISABLE says, which a program may set itself.
 */
#define GTALLY_FORCED_LAYERS "VK_LOADER_LAYERS_ENABLE"

/* Text is in the forms of records/environment.h, or NULL for the default. Paths may be
 * relative. */
typedef struct gtally_layer_options {
    gtally_plan_params selection;
    const char *const *files;
    size_t file_count;
    gtally_sampling sampling;
    bool rotate;
    bool without_shaders;
    bool with_details;
    uint64_t pause_ns; /* between samples, in the isolating mode; otherwise 0 */
    const char *adapter;
    const char *pipeline;
    uint32_t frame_every;
    const char *frame_label;
    const char *frames;
    const char *submits;
    const char *duration;
    const char *start;
    const char *stop;
    bool start_file_existed; /* both: before the first launch, so that no launch left it there */
    bool stop_file_existed;
} gtally_layer_options;

/* Every variable that changes what is measured, NULL-terminated. */
extern const char *const gtally_layer_variables[];

/* The loader's variables that the next call extends, NULL-terminated. */
extern const char *const gtally_loader_variables[];

/* Clears the layer's variables, and sets them from `options`. */
gtally_status gtally_layer_enable(const gtally_layer_options *options,
                                  gtally_environment *environment, gtally_error *error);

typedef enum gtally_layer_kind { GTALLY_IMPLICIT_LAYERS, GTALLY_EXPLICIT_LAYERS } gtally_layer_kind;

/* Has the loader search the installation's manifests of that kind. */
gtally_status gtally_layers_show(gtally_environment *environment, gtally_layer_kind kind,
                                 gtally_error *error);

/* What differs between runs of the program. `pass` is ignored when rotating. */
gtally_status gtally_layer_direct(const gtally_layer_options *options, uint32_t pass,
                                  const char *records_folder, gtally_environment *environment,
                                  gtally_error *error);

#endif
