/* The pipelines that a program made, as its run keeps them for shader profiling. */
#ifndef GTALLY_RUN_SHADERS_H
#define GTALLY_RUN_SHADERS_H

#include "run/run.h"

/* All lasts only for the call that it is handed to. */
typedef struct gtally_kept_pipeline {
    uint64_t hash; /* with the name, it tells which of the run's pipelines this is */
    const char *name;
    const char *description; /* JSON, unchecked: docs/run-format.md has the keys */
} gtally_kept_pipeline;

typedef struct gtally_kept_module {
    uint64_t hash;
    const void *spirv; /* not aligned */
    size_t bytes;
} gtally_kept_module;

/* A failure ends the scan, which returns it. */
typedef struct gtally_kept_visitor {
    gtally_status (*module)(void *user_data, const gtally_kept_module *module, gtally_error *error);
    gtally_status (*pipeline)(void *user_data, const gtally_kept_pipeline *pipeline,
                              gtally_error *error);
    void *user_data;
} gtally_kept_visitor;

/* All the modules, and then the pipelines in the order in which they were made. */
gtally_status gtally_run_kept_shaders(const gtally_run *run, gtally_kept_visitor *visitor,
                                      gtally_error *error);

#endif
