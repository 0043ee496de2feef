/* RADV's listing as blocks. Its lines are labels, "BB3:"; instructions, each after a tab and with
 * ';' and its words in hex; and "(then repeated 2 times)". A word that LLVM cannot read has no
 * tab. Constant data may follow. */
#include "common/shader/backend.h"
#include "common/shader/instruction.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CODE_WORDS = 1 << 26, LONG_JUMP_LINES = 5 };

static const char invalid[] = "(invalid instruction)";

typedef struct code_line {
    const char *text;
    const char *label;  /* the last of its labels, or NULL */
    const char *labels; /* the first */
    uint32_t text_length;
    uint32_t offset;
    uint32_t size;
    uint32_t copies;
    uint32_t words[2];
    uint32_t target; /* the offset that it branches to, or GTALLY_NONE */
    bool is_target;
} code_line;

typedef struct code {
    code_line *lines;
    uint32_t count;
    uint32_t bytes;
} code;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static uint32_t read_hex_word(const char *digits)
{
    uint32_t word = 0;
    for (int i = 0; i < 8; i++)
        word = word << 4 | (digits[i] <= '9' ? digits[i] & 0xf : (digits[i] + 9) & 0xf);
    return word;
}

static void add_line(code *listed, const char *text, const char *end, const char *labels,
                     const char *label)
{
    enum { WORD_COLUMNS = 9 };
    const char *semicolon = memrchr(text, ';', end - text);
    const uint32_t words = semicolon ? (end - semicolon - 1) / WORD_COLUMNS : 0;
    if (!words)
        return;
    code_line *line = &listed->lines[listed->count++];
    *line = (code_line){text,          label,     labels, semicolon - text,
                        listed->bytes, words * 4, 1,      .target = GTALLY_NONE};
    while (line->text_length && text[line->text_length - 1] == ' ')
        line->text_length--;
    for (uint32_t i = 0; i < words && i < GTALLY_COUNT_OF(line->words); i++)
        line->words[i] = read_hex_word(semicolon + 2 + i * WORD_COLUMNS);
    listed->bytes += line->size;
}

static void repeat_line(code *listed, const char *number)
{
    const unsigned long more = strtoul(number, NULL, 10);
    if (!listed->count || more > MAX_CODE_WORDS)
        return;
    code_line *line = &listed->lines[listed->count - 1];
    line->copies += more;
    listed->bytes += more * line->size;
}

static bool split_lines(code *listed, const char *text)
{
    static const char repeated[] = "\t(then repeated ";
    size_t most = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        most++;
    listed->lines = malloc(most * sizeof *listed->lines);
    const char *label = NULL, *labels = NULL;
    for (const char *end = text; listed->lines && *text && *text != '/';
         text = end + (*end != '\0')) {
        end = strchrnul(text, '\n');
        if (*text != '\t' && !starts_with(text, invalid)) {
            label = starts_with(text, "BB") ? text : label;
            labels = labels ? labels : label;
        } else if (text[1] == '(' && starts_with(text, repeated)) {
            repeat_line(listed, text + strlen(repeated));
        } else {
            add_line(listed, text + (*text == '\t'), end, labels, label);
            label = labels = NULL;
        }
    }
    return listed->lines;
}

/* Gives a line of one word the text that this word has elsewhere. */
static void name_word(const code *listed, code_line *line)
{
    line->text = invalid;
    line->text_length = strlen(invalid);
    for (const code_line *other = listed->lines;
         line->size == 4 && other < listed->lines + listed->count; other++) {
        if (other->size == 4 && other->words[0] == line->words[0] && other->text != invalid) {
            line->text = other->text;
            line->text_length = other->text_length;
            return;
        }
    }
}

/* ACO loads into ranges of registers that end in vcc, which LLVM cannot read. LLVM then takes the
 * second word for an instruction, and with it the start of the next. */
static void join_invalid_words(code *listed)
{
    enum { LONG_ENCODINGS = 3 };
    uint32_t kept = 0;
    for (uint32_t i = 0; i < listed->count; i++) {
        code_line line = listed->lines[i];
        code_line *last = kept ? &listed->lines[kept - 1] : NULL;
        if (last && last->size == 4 && last->words[0] >> 30 == LONG_ENCODINGS &&
            last->copies == 1 && line.copies == 1 && starts_with(last->text, invalid)) {
            last->size += 4;
            line.offset += 4;
            line.size -= 4;
            line.words[0] = line.words[1];
            name_word(listed, &line);
        }
        if (line.size)
            listed->lines[kept++] = line;
    }
    listed->count = kept;
}

static int compare_offset(const void *offset, const void *line)
{
    const uint32_t wanted = *(const uint32_t *)offset;
    return (wanted > ((const code_line *)line)->offset) -
           (wanted < ((const code_line *)line)->offset);
}

/* A branch that is too far for 16 bits becomes s_getpc, an addition, and a little later s_setpc. */
static uint32_t long_jump_target(const code *listed, const code_line *jump)
{
    for (const code_line *line = jump; line > listed->lines && jump - line < LONG_JUMP_LINES;
         line--) {
        if (starts_with(line[-1].text, "s_getpc") && starts_with(line->text, "s_addc") &&
            line->size == 8)
            return line->offset + line->words[1];
    }
    return GTALLY_NONE;
}

static void find_targets(const amd_instruction_set *set, const code *listed)
{
    for (code_line *line = listed->lines; line < listed->lines + listed->count; line++) {
        if (line->text[0] != 's')
            continue;
        if (starts_with(line->text, "s_setpc"))
            line->target = long_jump_target(listed, line);
        else if ((starts_with(line->text, "s_branch") || starts_with(line->text, "s_cbranch")) &&
                 amd_operation_named(set, line->text, strcspn(line->text, " ")).effects & JUMPS)
            line->target = line->offset + line->size + 4 * (int16_t)(line->words[0] & 0xffff);
        else
            continue;
        code_line *target =
            bsearch(&line->target, listed->lines, listed->count, sizeof *line, compare_offset);
        if (target)
            target->is_target = true;
    }
}

static uint32_t branch_type_of(uint32_t effects)
{
    return effects & READS_SCC    ? BRANCH_ON_SCC
           : effects & READS_VCC  ? BRANCH_ON_VCC
           : effects & READS_EXEC ? BRANCH_ON_EXEC
           : effects & JUMPS      ? BRANCH_JUMP
                                  : BRANCH_INDIRECT;
}

typedef struct listing_cursor {
    const amd_instruction_set *set;
    gtally_listing_sink *sink;
    uint32_t wave_size;
    uint32_t index;
    amd_alu_history history;
    amd_lines lines;
    bool in_block;
    bool falls_through;
    bool reached; /* something can lead to the present block */
} listing_cursor;

static void start_block(listing_cursor *at, const code_line *line)
{
    char name[24];
    if (line->label)
        snprintf(name, sizeof name, "%.*s", (int)strcspn(line->label, ":\n"), line->label);
    else
        snprintf(name, sizeof name, "@%x", line->offset);
    const bool falls_in = at->falls_through && at->reached;
    if (at->index && falls_in)
        at->sink->branch(at->sink, line->offset, BRANCH_NEXT);
    at->sink->block(at->sink, line->offset, name, at->index ? NULL : "");
    if (line->labels)
        amd_lines_enter(&at->lines, line->labels);
    if (line->is_target)
        at->history = (amd_alu_history){0};
    at->reached = falls_in || line->is_target || line->label;
    at->in_block = true;
}

static void list_line(listing_cursor *at, const code_line *line, uint32_t copy)
{
    amd_instruction made;
    made.decoded = (gtally_decoded_instruction){.struct_size = sizeof made.decoded,
                                                .offset = line->offset + copy * line->size,
                                                .size = line->size,
                                                .text = line->text,
                                                .text_length = line->text_length,
                                                .reads = made.reads,
                                                .writes = made.writes,
                                                .waits = made.waits};
    amd_read_operands(at->set, at->wave_size, &made);
    const amd_operation *operation = &made.operation;
    made.decoded.type = operation->type;
    made.decoded.flags = (operation->unknown ? GTALLY_INSTRUCTION_UNKNOWN : 0) |
                         (operation->group == AMD_BRANCH ? GTALLY_INSTRUCTION_BRANCH : 0) |
                         (at->reached ? 0 : GTALLY_INSTRUCTION_PADDING);
    amd_read_waits(&at->history, at->index++, line->words[0], &made);
    made.decoded.location = amd_lines_locate(&at->lines, at->set, at->wave_size, &made);
    at->sink->instruction(at->sink, &made.decoded);
    if (line->target != GTALLY_NONE)
        at->sink->branch(at->sink, line->target, branch_type_of(operation->effects));
    at->falls_through = !(operation->effects & ENDS_PATH);
    at->in_block = at->falls_through && operation->group != AMD_BRANCH;
}

gtally_status amd_shader_decode(const gtally_shader_backend *backend,
                                const gtally_shader_code *shader, const char *const *probed,
                                gtally_listing_sink *sink, gtally_shader_usage *usage,
                                gtally_error *error)
{
    code listed = {0};
    if (!split_lines(&listed, shader->text ? shader->text : ""))
        return GTALLY_FAIL_MEMORY(error);
    join_invalid_words(&listed);
    find_targets(&backend->set, &listed);
    listing_cursor at = {&backend->set, sink, shader->wave_size, .falls_through = true,
                         .reached = true};
    const bool has_room = !probed || amd_lines_read(&at.lines, shader->text, probed);
    for (const code_line *line = listed.lines; has_room && line < listed.lines + listed.count;
         line++) {
        if (!at.in_block || line->label || line->is_target)
            start_block(&at, line);
        for (uint32_t copy = 0; copy < line->copies; copy++)
            list_line(&at, line, copy);
    }
    free(listed.lines);
    amd_lines_release(&at.lines);
    if (!has_room)
        return GTALLY_FAIL_MEMORY(error);
    if (!listed.count)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "this RADV compiles for the chip, but has no LLVM that can disassemble its code");
    if (usage->code_bytes != GTALLY_NONE && listed.bytes < usage->code_bytes)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "RADV lists only %u of the code's %u bytes; the shader may need a newer "
                           "Mesa, or another chip",
                           listed.bytes, usage->code_bytes);
    usage->code_bytes = listed.bytes;
    return GTALLY_OK;
}
