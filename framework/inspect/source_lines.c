#include "inspect/source_lines.h"

#include "util/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int by_location(const void *left, const void *right)
{
    const gtally_source_location *a = &((const gtally_instruction *)left)->location,
                                 *b = &((const gtally_instruction *)right)->location;
    const int files = strcmp(a->file ? a->file : "", b->file ? b->file : "");
    return files ? files : (a->line > b->line) - (a->line < b->line);
}

/* Where the shader holds its source. Lines are asked for in order, so the search goes on from the
 * last. */
typedef struct source_cursor {
    const char *file, *text;
    uint32_t line;
} source_cursor;

static char *source_line(const gtally_shader *code, source_cursor *cursor,
                         gtally_source_location location)
{
    if (!location.file || !location.line)
        return NULL;
    if (!cursor->file || strcmp(cursor->file, location.file) != 0) {
        *cursor = (source_cursor){location.file, NULL, 1};
        for (uint32_t i = 0; i < code->source_count; i++) {
            if (strcmp(code->sources[i].name, location.file) == 0)
                cursor->text = code->sources[i].text;
        }
    }
    for (; cursor->text && cursor->line < location.line; cursor->line++) {
        cursor->text = strchr(cursor->text, '\n');
        cursor->text += cursor->text != NULL;
    }
    return cursor->text ? strndup(cursor->text, strcspn(cursor->text, "\r\n")) : NULL;
}

gtally_status gtally_visit_source_lines(const gtally_profiled_shader *shader,
                                        gtally_profiled_line_visitor visit, void *user_data,
                                        gtally_error *error)
{
    const gtally_shader *code = shader->listing;
    gtally_instruction *sorted = calloc(code->instruction_count + 1, sizeof *sorted);
    if (!sorted)
        return GTALLY_FAIL_MEMORY(error);
    size_t count = 0;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (gtally_instruction_runs(&code->instructions[i]))
            sorted[count++] = code->instructions[i];
    }
    qsort(sorted, count, sizeof *sorted, by_location);
    source_cursor cursor = {0};
    for (size_t first = 0, end; first < count; first = end) {
        char *text = source_line(code, &cursor, sorted[first].location);
        gtally_profiled_line line = {.location = sorted[first].location, .text = text};
        for (end = first; end < count && by_location(&sorted[first], &sorted[end]) == 0; end++) {
            const uint64_t executions =
                gtally_block_executions(shader, code->blocks[sorted[end].block].id);
            line.executions = MAX(line.executions, executions);
            line.executed_instructions += executions;
        }
        visit(user_data, &line);
        free(text);
    }
    free(sorted);
    return GTALLY_OK;
}
