#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/host.h"
#include "cli/common/inspecting.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/vulkan_only.h"
#include "inspect/source_lines.h"
#include "shader/stages.h"
#include "util/error.h"

#include <inttypes.h>
#include <strings.h>

enum { KEY_BY = GTALLY_FIRST_LONG_KEY };

/* What a row is, as a mask. */
enum {
    BY_SHADER = 1 << 0,
    BY_BLOCK = 1 << 1,
    BY_LINE = 1 << 2,
    BY_INSTRUCTION = 1 << 3,
    BY_ANY = 0xf
};

typedef struct blocks_options {
    gtally_inspecting inspecting;
    gtally_output output;
    unsigned by;
} blocks_options;

static unsigned parse_grouping(const struct argp_state *state, const char *text)
{
    static const char *const names[] = {"shader", "block", "line", "instruction"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(names); i++) {
        if (strcasecmp(names[i], text) == 0)
            return 1U << i;
    }
    gtally_refuse_usage(state, "--by: '%s' is none of shader, block, line and instruction", text);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    blocks_options *options = state->input;
    switch (key) {
    case KEY_BY:
        options->by = parse_grouping(state, value);
        return 0;
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->inspecting;
        state->child_inputs[1] = &options->output;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"by", KEY_BY, "ROW", 0,
             "A row for each shader, block (the default), line of source or instruction", 0},
            {0}},
    .parser = parse_option,
    .doc = "Count how often each block of each shader runs, on any driver.\v" GTALLY_VULKAN_ONLY_DOC
           "--event takes a range "
           "too: 5-9 or 5-. "
           "Source lines need shaders compiled with debug information (glslangValidator -g). To "
           "have the totals as "
           "counters, give stat or record -c 'spirv.*'.",
    .children = (const struct argp_child[]){{.argp = &gtally_inspecting_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

#define DETAIL GTALLY_FIELD_NOT_IN_TABLE
#define FIELDS(X) \
    X(shader, TEXT, GTALLY_FIELD_ONLY_IN_TABLE | GTALLY_FIELD_KEY, NULL, BY_ANY) \
    X(pipeline, TEXT, DETAIL, NULL, BY_ANY) \
    X(pipeline_hash, TEXT, DETAIL, NULL, BY_ANY) \
    X(pipelines, INTEGER, DETAIL, NULL, BY_ANY) \
    X(hash, TEXT, DETAIL, NULL, BY_ANY) \
    X(stage, TEXT, DETAIL, NULL, BY_ANY) \
    X(entry, TEXT, DETAIL, NULL, BY_ANY) \
    X(function, TEXT, 0, NULL, BY_BLOCK) \
    X(block, INTEGER, GTALLY_FIELD_KEY, NULL, BY_BLOCK | BY_INSTRUCTION) \
    X(loop_depth, INTEGER, 0, NULL, BY_BLOCK) \
    X(offset, INTEGER, DETAIL, NULL, BY_INSTRUCTION) \
    X(file, TEXT, 0, NULL, BY_ANY) \
    X(line, INTEGER, 0, NULL, BY_BLOCK | BY_LINE | BY_INSTRUCTION) \
    X(executions, INTEGER, 0, NULL, BY_ANY) \
    X(executed_blocks, INTEGER, 0, NULL, BY_SHADER) \
    X(executed_instructions, INTEGER, 0, NULL, BY_SHADER | BY_BLOCK | BY_LINE) \
    X(share, NUMBER, 0, "%", BY_SHADER | BY_BLOCK | BY_LINE) \
    X(text, TEXT, 0, NULL, BY_LINE | BY_INSTRUCTION)

#define AS_FIELD(name, type, flags, unit, by) {{#name, GTALLY_FIELD_##type, flags, unit}, by},
#define AS_PLACE(name, ...) AT_##name,
static const struct {
    gtally_field field;
    unsigned by;
} columns[] = {FIELDS(AS_FIELD)};
enum { FIELDS(AS_PLACE) FIELD_COUNT };

typedef struct printing {
    gtally_listing listing;
    unsigned by;
    uint64_t total;
    const gtally_profiled_shader *shader;
    const gtally_shader *code; /* its listing */
    gtally_cell cells[FIELD_COUNT];
} printing;

static void set_number(printing *self, int field, uint64_t number)
{
    self->cells[field] = (gtally_cell){.integer = (int64_t)number};
}

static void print_row(printing *self, gtally_source_location location, uint64_t executions,
                      uint64_t instructions)
{
    self->cells[AT_file].text = location.file;
    self->cells[AT_line] = (gtally_cell){.integer = location.line, .absent = !location.line};
    set_number(self, AT_executions, executions);
    set_number(self, AT_executed_instructions, instructions);
    self->cells[AT_share].value.number = 100.0 * (double)instructions / (double)self->total;
    gtally_cell shown[FIELD_COUNT];
    for (int i = 0, count = 0; i < FIELD_COUNT; i++) {
        if (columns[i].by & self->by)
            shown[count++] = self->cells[i];
    }
    gtally_listing_row(&self->listing, shown);
}

static uint64_t executions_of(const printing *self, uint32_t block)
{
    return gtally_block_executions(self->shader, self->code->blocks[block].id);
}

/* Of its first instruction that has one. */
static gtally_source_location location_of(const gtally_shader *code, const gtally_block *block)
{
    for (uint32_t i = block->first_instruction;
         i < block->first_instruction + block->instruction_count; i++) {
        if (gtally_instruction_runs(&code->instructions[i]) && code->instructions[i].location.file)
            return code->instructions[i].location;
    }
    return (gtally_source_location){0};
}

static void print_blocks(printing *self)
{
    const gtally_shader *code = self->code;
    for (uint32_t b = 0; b < code->block_count; b++) {
        const gtally_block *block = &code->blocks[b];
        uint64_t size = 0;
        for (uint32_t i = 0; i < block->instruction_count; i++)
            size += gtally_instruction_runs(&code->instructions[block->first_instruction + i]);
        if (block->function)
            self->cells[AT_function].text = block->function;
        set_number(self, AT_block, block->id);
        set_number(self, AT_loop_depth,
                   block->loop == GTALLY_NONE ? 0 : code->loops[block->loop].depth);
        print_row(self, location_of(code, block), executions_of(self, b),
                  executions_of(self, b) * size);
    }
}

static void print_instructions(printing *self)
{
    const gtally_shader *code = self->code;
    for (const gtally_instruction *at = code->instructions;
         at < code->instructions + code->instruction_count; at++) {
        set_number(self, AT_block, code->blocks[at->block].id);
        set_number(self, AT_offset, at->offset);
        self->cells[AT_text].text = at->text;
        if (gtally_instruction_runs(at))
            print_row(self, at->location, executions_of(self, at->block), 0);
    }
}

static void print_line(void *user_data, const gtally_profiled_line *line)
{
    printing *self = user_data;
    self->cells[AT_text].text = line->text;
    print_row(self, line->location, line->executions, line->executed_instructions);
    self->cells[AT_text].text = NULL;
}

/* By its pipeline; with its stage, where that has others; and how many more pipelines share it. */
static void write_title(char *title, size_t bytes, const gtally_profiled_shader *shader)
{
    const char *stage = gtally_stage_of(shader->code.stage)->name;
    const gtally_pipeline_traits *pipeline = shader->users.first;
    char more[32] = "";
    if (shader->users.count > 1)
        snprintf(more, sizeof more, " +%u", shader->users.count - 1);
    if (!pipeline)
        snprintf(title, bytes, "%s %08" PRIx64, stage, shader->hash >> 32);
    else if (shader->code.stage == VK_SHADER_STAGE_COMPUTE_BIT)
        snprintf(title, bytes, "%s%s", pipeline->name, more);
    else
        snprintf(title, bytes, "%s%s: %s", pipeline->name, more, stage);
}

static void print_shader(printing *self, const gtally_profiled_shader *shader)
{
    const gtally_shader *code = self->code = shader->listing;
    const char *stage = gtally_stage_of(shader->code.stage)->name;
    const gtally_pipeline_traits *pipeline = shader->users.first;
    char hash[24], module[24], title[2 * GTALLY_MAX_NAME_BYTES];
    snprintf(hash, sizeof hash, "%016" PRIx64, pipeline ? pipeline->hash : 0);
    snprintf(module, sizeof module, "%016" PRIx64, shader->hash);
    write_title(title, sizeof title, shader);
    self->shader = shader;
    self->cells[AT_shader].text = title;
    self->cells[AT_pipeline].text = pipeline ? pipeline->name : NULL;
    self->cells[AT_pipeline_hash].text = pipeline ? hash : NULL;
    set_number(self, AT_pipelines, shader->users.count);
    self->cells[AT_hash].text = module;
    self->cells[AT_stage].text = stage;
    self->cells[AT_entry].text = shader->code.entry;
    set_number(self, AT_executed_blocks, shader->executed_blocks);
    if (code->problem)
        gtally_say("warning: %s has no rows, since it cannot be listed: %s", title, code->problem);
    else if (self->by == BY_SHADER)
        print_row(self, location_of(code, code->blocks), executions_of(self, 0),
                  shader->executed_instructions);
    else if (self->by == BY_BLOCK)
        print_blocks(self);
    else if (self->by == BY_INSTRUCTION)
        print_instructions(self);
    else if (gtally_visit_source_lines(shader, print_line, self, NULL) != GTALLY_OK)
        self->listing.status = GTALLY_FAIL_MEMORY(&self->listing.error);
    self->cells[AT_shader].text = self->cells[AT_pipeline_hash].text = self->cells[AT_hash].text =
        NULL;
}

static int print_profile(const gtally_block_profile *profile, blocks_options *options)
{
    gtally_field fields[FIELD_COUNT];
    gtally_printer_params params = {.fields = fields};
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (columns[i].by & options->by)
            fields[params.field_count++] = columns[i].field;
    }
    printing self = {.by = options->by, .total = profile->executed_instructions};
    gtally_listing_begin(&self.listing, &options->output, params);
    for (size_t i = 0; i < profile->shaders.count; i++)
        print_shader(&self, &profile->shaders.items[i]);
    if (!profile->shaders.count)
        gtally_say("no counted shader ran in those events");
    return gtally_output_close(&options->output, gtally_listing_end(&self.listing));
}

int gtally_command_blocks(int argc, char **argv)
{
    blocks_options options = {.by = BY_BLOCK};
    gtally_inspecting *inspecting = &options.inspecting;
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_block_profile profile = {0};
    gtally_status status = GTALLY_ERROR_STATE;
    int exit_status = gtally_inspecting_begin(inspecting, options.output.path);
    if (exit_status == GTALLY_EXIT_OK) {
        status = gtally_block_profile_take(&inspecting->inspection, inspecting->events, &profile);
        exit_status = gtally_inspecting_exit(inspecting, status);
    }
    gtally_inspecting_finish(inspecting);

    gtally_context *context = NULL;
    gtally_error error;
    int printing_status = GTALLY_EXIT_OK;
    if (status == GTALLY_OK) {
        status = gtally_open_context(&context, &error);
        if (status == GTALLY_OK)
            status = gtally_block_profile_join(&profile, context, &error);
        printing_status = status == GTALLY_OK
                              ? print_profile(&profile, &options)
                              : gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    }
    gtally_block_profile_release(&profile);
    gtally_context_destroy(context);
    return exit_status ? exit_status : printing_status;
}
