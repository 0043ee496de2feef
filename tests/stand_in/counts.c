#include "stand_in/counts.h"

#include "stand_in/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EVERY UINT32_MAX

enum { MAX_SECTIONS = 64, MAX_WORDS = 4 };

typedef struct count_key {
    uint32_t section, block, stages, event, instance;
} count_key;

typedef struct count_line {
    count_key key;
    uint64_t count;
} count_line;

static gpu_work sections[MAX_SECTIONS];
static uint32_t section_count;
static count_line *lines;
static size_t line_count, line_capacity;

static int compare_keys(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(count_key));
}

static uint64_t parse_number(const char *word)
{
    char *end;
    const uint64_t number = strtoull(word, &end, 10);
    if (*end && strcmp(word, "*") != 0)
        log_fault("'%s' in the file of counts is no number", word);
    return *end ? EVERY : number;
}

static void parse_block(const char *name, count_key *key)
{
    static const char *const suffixes[] = {"_PS", "_VS", "_GS", "_ES", "_HS", "_LS", "_CS", ""};
    for (key->block = 0; key->block < chip.block_count; key->block++) {
        const char *its_name = chip.blocks[key->block].row->name;
        if (strncmp(name, its_name, strlen(its_name)) != 0)
            continue;
        for (uint32_t bit = 0; bit < sizeof suffixes / sizeof *suffixes; bit++) {
            key->stages = *suffixes[bit] ? 1U << bit : STAGES_ALL;
            if (strcmp(name + strlen(its_name), suffixes[bit]) == 0)
                return;
        }
    }
    log_fault("the file of counts names %s, which this chip lacks", name);
}

static void parse_line(char *text)
{
    char *words[MAX_WORDS + 1];
    int count = 0;
    text[strcspn(text, "#")] = '\0';
    for (char *rest; count <= MAX_WORDS && (words[count] = strtok_r(text, " \t\n", &rest));
         text = NULL)
        count++;
    const bool is_draw = count == 3 && strcmp(words[0], "draw") == 0;
    if ((is_draw || (count == 3 && strcmp(words[0], "dispatch") == 0)) &&
        section_count < MAX_SECTIONS) {
        sections[section_count] =
            (gpu_work){is_draw, parse_number(words[1]), parse_number(words[2]), section_count + 1};
        section_count++;
    } else if (count == MAX_WORDS && section_count) {
        if (line_count == line_capacity) {
            line_capacity = 2 * line_capacity + 64;
            lines = allocated(reallocarray(lines, line_capacity, sizeof *lines));
        }
        count_line *line = &lines[line_count++];
        *line = (count_line){{.section = section_count,
                              .event = (uint32_t)parse_number(words[1]),
                              .instance = (uint32_t)parse_number(words[2])},
                             parse_number(words[3])};
        parse_block(words[0], &line->key);
    } else if (count) {
        log_fault("the file of counts has a bad line that starts with %s", words[0]);
    }
}

static void read_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        log_fault("cannot open %s", path);
    for (char text[256]; fgets(text, sizeof text, file);)
        parse_line(text);
    fclose(file);
    if (lines)
        qsort(lines, line_count, sizeof *lines, compare_keys);
}

bool counts_are_given(void)
{
    static bool has_looked, are_given;
    if (!has_looked) {
        const char *path = getenv("GTALLY_STAND_IN_COUNTS");
        if (path)
            read_file(path);
        has_looked = true;
        are_given = path;
    }
    return are_given;
}

void counts_find_section(gpu_work *work)
{
    for (uint32_t i = 0; i < section_count && !work->section; i++) {
        const gpu_work *section = &sections[i];
        if (section->is_draw == work->is_draw &&
            (section->size == EVERY || section->size == work->size)) {
            work->section = section->section;
            work->clocks = section->clocks;
        }
    }
}

uint64_t counts_find(const gpu_work *work, const chip_block *block, const block_instance *instance,
                     uint32_t event, uint32_t stages)
{
    if (!lines)
        return 0;
    count_key key = {work->section, (uint32_t)(block - chip.blocks),
                     stages & (stages - 1) ? STAGES_ALL : stages, event, instance->number};
    const count_line *line = bsearch(&key, lines, line_count, sizeof *lines, compare_keys);
    if (line)
        return line->count;
    key.instance = EVERY;
    line = bsearch(&key, lines, line_count, sizeof *lines, compare_keys);
    const uint64_t rank = (uint64_t)(instance - block->instances);
    return line ? (line->count + rank) / block->instance_count : 0;
}
