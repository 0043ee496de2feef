#include "remote/api/inspection.h"
#include "util/params.h"
#include "util/scratch.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct gtally_dump {
    gtally_arena arena;
    gtally_resource_info resource;
    gtally_dump_part *parts;
    size_t part_count;
};

static void add_number(gtally_job *job, const char *option, uint64_t number)
{
    gtally_job_add_option(job, option, gtally_arena_format(&job->arena, "%" PRIu64, number));
}

static gtally_status run(gtally_analysis *analysis, const gtally_dump_params *params,
                         const char *path, gtally_error *error)
{
    gtally_job job;
    gtally_status status = gtally_analysis_begin(analysis, "dump", &job, error);
    add_number(&job, "--event", params->event);
    gtally_job_add_option(&job, "--binding", params->binding);
    gtally_job_add_option(&job, "--resource", params->resource);
    gtally_job_add_option(&job, "--aspect", params->aspect);
    if (params->flags & GTALLY_DUMP_ONE_MIP)
        add_number(&job, "--mip", params->mip);
    if (params->flags & GTALLY_DUMP_ONE_LAYER)
        add_number(&job, "--layer", params->layer);
    gtally_job_add(&job, params->flags & GTALLY_DUMP_BEFORE ? "--before" : NULL);
    gtally_job_add(&job, params->flags & GTALLY_DUMP_PNG ? "--format=png" : "--format=raw");
    gtally_job_add(&job, "--describe");
    gtally_job_add_file(&job, GTALLY_WORD_OUTPUT, "--output=", path);
    gtally_analysis_add_workload(analysis, &job);
    if (status == GTALLY_OK)
        status = gtally_analysis_run(analysis, &job, error);
    gtally_job_release(&job);
    return status;
}

/* False if the file has less than its description says, or memory ran out. */
static bool read_parts(gtally_dump *dump, const json_t *description, FILE *file,
                       uint64_t bytes_left)
{
    const json_t *parts = json_object_get(description, "parts");
    const bool is_png = strcmp(gtally_member_text(description, "encoding"), "png") == 0;
    dump->resource = gtally_read_resource(&dump->arena, description);
    dump->parts = GTALLY_ARENA_NEW(&dump->arena, gtally_dump_part, json_array_size(parts));
    for (; dump->parts && dump->part_count < json_array_size(parts); dump->part_count++) {
        const json_t *part = json_array_get(parts, dump->part_count);
        const uint64_t bytes = is_png ? bytes_left : gtally_member_number(part, "bytes");
        void *data = bytes <= bytes_left ? gtally_arena_allocate(&dump->arena, 1, bytes) : NULL;
        if (!data || fread(data, 1, bytes, file) != bytes)
            return false;
        bytes_left -= bytes;
#define NUMBER(key) ((uint32_t)gtally_member_number(part, key))
        dump->parts[dump->part_count] =
            (gtally_dump_part){sizeof *dump->parts,
                               is_png,
                               data,
                               bytes,
                               gtally_member_number(part, "view_offset"),
                               NUMBER("format_id"),
                               NUMBER("aspect"),
                               NUMBER("mip"),
                               NUMBER("layer"),
                               NUMBER("width"),
                               NUMBER("height"),
                               NUMBER("depth")};
    }
    return dump->part_count && !dump->arena.failed;
}

static gtally_status load(const char *path, gtally_dump *dump, gtally_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read the agent's answer: %s",
                           strerror(errno));
    char *line = NULL;
    size_t room = 0;
    struct stat facts;
    const ssize_t length = fstat(fileno(file), &facts) == 0 ? getline(&line, &room, file) : -1;
    json_t *description = length > 0 ? json_loads(line, 0, NULL) : NULL;
    const bool is_read =
        description && read_parts(dump, description, file, (uint64_t)(facts.st_size - length));
    json_decref(description);
    free(line);
    fclose(file);
    if (dump->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    return is_read
               ? GTALLY_OK
               : GTALLY_FAIL(error, GTALLY_ERROR_IO, "the agent's answer is cut short or damaged");
}

gtally_status gtally_analysis_dump(gtally_analysis *analysis, const gtally_dump_params *given,
                                   gtally_dump **result, gtally_error *error)
{
    if (!analysis || !given || !result)
        return GTALLY_FAIL_NULL(error);
    gtally_dump_params params;
    gtally_scratch scratch = {0};
    gtally_dump *dump = calloc(1, sizeof *dump);
    gtally_status status =
        dump ? GTALLY_READ_PARAMS(&params, given, error) : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = gtally_scratch_create(&scratch, error);
    char path[PATH_MAX + sizeof "/dump"];
    snprintf(path, sizeof path, "%s/dump", scratch.path);
    if (status == GTALLY_OK)
        status = run(analysis, &params, path, error);
    if (status == GTALLY_OK && (status = load(path, dump, error)) == GTALLY_OK)
        *result = dump;
    else
        gtally_dump_destroy(dump);
    gtally_scratch_remove(&scratch);
    return status;
}

void gtally_dump_destroy(gtally_dump *dump)
{
    if (dump)
        gtally_arena_release(&dump->arena);
    free(dump);
}

const gtally_resource_info *gtally_dump_resource(const gtally_dump *dump)
{
    return dump ? &dump->resource : NULL;
}

const gtally_dump_part *gtally_dump_part_at(const gtally_dump *dump, uint32_t index)
{
    return dump && index < dump->part_count ? &dump->parts[index] : NULL;
}
