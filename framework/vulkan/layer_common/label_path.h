/* Open debug labels, and how they get into the record file. One thread at a time. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_LABEL_PATH_H
#define GTALLY_VULKAN_LAYER_COMMON_LABEL_PATH_H

#include "records/writer.h"
#include "util/array.h"

/* Zeroed, it is empty. Labels past GTALLY_MAX_LABEL_DEPTH are only counted. So is one that is
 * opened directly inside itself, deep down: ggml opens one for each graph and never closes it, and
 * would leave no room for those inside. */
typedef struct gtally_label_stack {
    GTALLY_ARRAY(char) texts; /* one after another, each with its NUL */
    uint32_t kept;
    uint64_t depth;   /* without the repeats */
    uint64_t repeats; /* of the label at `repeated_depth` */
    uint64_t repeated_depth;
} gtally_label_stack;

void gtally_label_stack_push(gtally_label_stack *stack, const char *text);
void gtally_label_stack_pop(gtally_label_stack *stack); /* an empty one stays so */
void gtally_label_stack_copy(gtally_label_stack *copy, const gtally_label_stack *original);
void gtally_label_stack_free(gtally_label_stack *stack);

/* The labels of a submit's samples: the queue's own, and inside them its command buffers'. */
typedef struct gtally_label_path {
    const gtally_label_stack *outer;
    gtally_label_stack *inner;
    uint32_t written; /* how many the file has open */
    uint32_t valid;   /* how many of those are still open */
} gtally_label_path;

/* The innermost label that has a text, or "". */
const char *gtally_label_path_innermost(const gtally_label_path *path);

void gtally_label_path_close(gtally_label_path *path);

/* Before a sample: brings the file's open labels up to date. */
void gtally_label_path_write(gtally_label_path *path, gtally_record_writer *writer);

#endif
