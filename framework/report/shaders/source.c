/* A shader's machine code, added up by the lines of its source. */
#include "report/shaders/survey.h"

#include "print/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int compare_locations(const void *left, const void *right)
{
    const gtally_source_location a = (*(const gtally_instruction *const *)left)->location;
    const gtally_source_location b = (*(const gtally_instruction *const *)right)->location;
    const int by_file = a.file == b.file ? 0 : strcmp(a.file, b.file);
    return by_file ? by_file : (a.line > b.line) - (a.line < b.line);
}

/* Lines are asked for in rising order. */
typedef struct line_cursor {
    const char *text; /* NULL past its end, and if the shader lacks it */
    uint32_t line;
} line_cursor;

static line_cursor start_file(const gtally_shader *shader, const char *name, FILE *out)
{
    fputs("\n    line   instrs     live  ", out);
    gtally_print_text(out, name);
    putc('\n', out);
    for (uint32_t i = 0; i < shader->source_count; i++) {
        if (strcmp(shader->sources[i].name, name) == 0)
            return (line_cursor){shader->sources[i].text, 1};
    }
    return (line_cursor){0};
}

static void print_line(line_cursor *at, uint32_t line, FILE *out)
{
    for (; at->text && at->line < line; at->line++) {
        at->text = strchr(at->text, '\n');
        at->text = at->text ? at->text + 1 : NULL;
    }
    const char *start = at->text ? at->text + strspn(at->text, " \t") : "";
    char text[121];
    snprintf(text, sizeof text, "%.*s", (int)MIN(strcspn(start, "\r\n"), sizeof text - 1), start);
    gtally_print_text(out, text);
    putc('\n', out);
}

static uint32_t live_vector_words(const gtally_isa *isa, const gtally_instruction *instruction)
{
    uint32_t words = 0;
    for (uint32_t type = 0; type < isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]; type++) {
        if (isa->entries[GTALLY_ISA_REGISTER_TYPES][type].resource ==
            GTALLY_RESOURCE_VECTOR_REGISTERS)
            words += instruction->live[type];
    }
    return words;
}

void gtally_print_source_lines(const gtally_isa *isa, const gtally_shader *shader, FILE *out)
{
    const gtally_instruction **located = calloc(shader->instruction_count + 1, sizeof(void *));
    uint32_t count = 0;
    for (uint32_t i = 0; located && i < shader->instruction_count; i++) {
        if (shader->instructions[i].location.file)
            located[count++] = &shader->instructions[i];
    }
    if (count)
        qsort((void *)located, count, sizeof(void *), compare_locations);
    line_cursor at = {0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const gtally_source_location location = located[first]->location;
        if (!first || strcmp(location.file, located[first - 1]->location.file) != 0)
            at = start_file(shader, location.file, out);
        uint32_t live = 0;
        for (; end < count && compare_locations(&located[first], &located[end]) == 0; end++)
            live = MAX(live, live_vector_words(isa, located[end]));
        fprintf(out, "  %6u %8u %8u  ", location.line, end - first, live);
        print_line(&at, location.line, out);
    }
    free((void *)located);
}
