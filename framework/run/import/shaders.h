/* The shaders that the layer kept in a record file. */
#ifndef GTALLY_RUN_IMPORT_SHADERS_H
#define GTALLY_RUN_IMPORT_SHADERS_H

#include "records/shaders.h"
#include "run/store/store.h"

/* `pipelines` is what gtally_gather_pipelines found, and `libraries` starts zeroed. Both calls
 * return what is wrong with their record, or NULL. What the run has already is not added again. */
const char *gtally_import_module(gtally_store *store, const gtally_module_record *record);
const char *gtally_import_description(gtally_store *store, const gtally_map *pipelines,
                                      gtally_map *libraries,
                                      const gtally_description_record *record);
void gtally_release_libraries(gtally_map *libraries);

#endif
