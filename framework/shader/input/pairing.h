/* Which shaders of files are the same, and which make a pipeline. Both go by a shader's folder and
 * name, so that no file of another name changes the answer. For one thread at a time. */
#ifndef GTALLY_SHADER_INPUT_PAIRING_H
#define GTALLY_SHADER_INPUT_PAIRING_H

#include "shader/input/file.h"

/* For the user: what was done with the files that is no fault, and might not be expected. */
typedef GTALLY_ARRAY(const char *) gtally_input_notes;

/* Of a source and its SPIR-V, leaves out the source or, with `prefers_source`, the other. Text goes
 * into `arena`, which also tells if memory ran out. */
void gtally_leave_out_doubles(gtally_shader_file *files, size_t count, bool prefers_source,
                              gtally_arena *arena, gtally_input_notes *notes);

/* Sets `pipeline` and `next`, once the files are translated. With `checked`, stages of one name
 * stay apart if they do not match. */
void gtally_pair_shaders(gtally_shader_file *files, size_t count, bool checked, gtally_arena *arena,
                         gtally_input_notes *notes);

#endif
