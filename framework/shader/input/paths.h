/* The files that paths, folders and globs stand for. Any thread. */
#ifndef GTALLY_SHADER_INPUT_PATHS_H
#define GTALLY_SHADER_INPUT_PATHS_H

#include "util/arena.h"
#include "util/array.h"

#include <sys/types.h>

typedef struct gtally_shader_path {
    const char *path;
    const char *joined;  /* the whole of "a.vert+b.frag", if it is a part of that; or NULL */
    const char *problem; /* with a folder or a glob, which `path` then is */
    uint32_t found_in;   /* 0, or one more than the index of the folder in which it was found */
    /* Its folder, however that was spelled. */
    dev_t device;
    ino_t folder;
} gtally_shader_path;

typedef GTALLY_ARRAY(gtally_shader_path) gtally_shader_paths;

/* Each file once, in the order given, and by name within a folder or a glob. Text goes into
 * `arena`, which also tells if memory ran out. The caller frees `paths->items`. */
void gtally_find_shader_paths(const char *const *given, uint32_t count, gtally_arena *arena,
                              gtally_shader_paths *paths);

/* An order in which the files of one folder come together. */
int gtally_compare_folders(const gtally_shader_path *a, const gtally_shader_path *b);

#endif
