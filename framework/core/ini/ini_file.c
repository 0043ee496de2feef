/* inih recognises comment lines and keys. It silently cuts long lines and section names, takes any
 * indented line for a continuation, and never reports an empty section. So the line reader that
 * feeds it keeps sections and continuations to itself, and values come from the uncut line. */
#include "core/ini/ini_file.h"

#include "core/ini/ini_text.h"
#include "util/names.h"
#include "util/utf8.h"

#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f\v"

static const char *const product_kinds[] = {"set", "counter", "limit", "verdict"};

/* One line's part of a value. */
typedef struct gtally_ini_piece {
    uint32_t offset;
    uint32_t line;
} gtally_ini_piece;

typedef struct ini_parser {
    gtally_ini_file *file;
    const gtally_ini_kind *kinds;
    size_t kind_count;
    gtally_status status;
    gtally_error *error;

    char *unread;
    char *text; /* the current line, with no indentation */
    size_t indent;
    uint32_t line;
    bool awaits_key; /* inih has the line, and has not yet called back */

    bool has_section;
    gtally_ini_section *section; /* NULL in one of another reader's kind */
    gtally_name_index section_lines[GTALLY_COUNT_OF(product_kinds)];

    bool has_key;
    size_t key_indent;
    const gtally_ini_key *key; /* NULL in a section of another reader's kind */
    GTALLY_ARRAY(char) value;
    GTALLY_ARRAY(gtally_ini_piece) pieces;
} ini_parser;

#define REFUSE_AT(in, line, ...) \
    ((void)((in)->status = GTALLY_INI_FAIL((in)->error, (in)->file, (line), __VA_ARGS__)))
#define REFUSE(in, ...) REFUSE_AT(in, (in)->line, __VA_ARGS__)

static void run_out_of_memory(ini_parser *in)
{
    in->status = GTALLY_FAIL_MEMORY(in->error);
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

static bool is_only_comment(const char *text)
{
    return strchr(";#", text[strspn(text, BLANKS)]) != NULL; /* the end of the text matches too */
}

/* What is inside, if the text is one quoted string and perhaps a comment. Otherwise NULL. */
static char *unquote(char *text)
{
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(quotes); i++) {
        if (strncmp(text, quotes[i][0], strlen(quotes[i][0])) != 0)
            continue;
        char *inside = text + strlen(quotes[i][0]);
        char *end = strstr(inside, quotes[i][1]);
        if (end && is_only_comment(end + strlen(quotes[i][1]))) {
            *end = '\0';
            return inside;
        }
    }
    return NULL;
}

static char *cut_comment(ini_parser *in, char *text)
{
    const gtally_ini_style style = in->key->style;
    for (char *mark = text; (mark = strpbrk(mark, ";#")); mark++) {
        const bool follows_blank = mark == text || strchr(BLANKS, mark[-1]);
        if (style == GTALLY_INI_CODE || (*mark == ';' && follows_blank)) {
            *mark = '\0';
            break;
        }
        if (style == GTALLY_INI_LITERAL && follows_blank && strchr(BLANKS, mark[1]))
            REFUSE(in,
                   "'#' may be a comment or part of '%s': start a comment with ';', or put the "
                   "value in quotes",
                   in->key->name);
    }
    return trim(text);
}

static void check_text(ini_parser *in, const char *text)
{
    if (!gtally_is_utf8(text))
        REFUSE(in, "the text is not UTF-8; save the file as UTF-8");
    for (; *text; text++)
        if (((unsigned char)*text < ' ' && *text != '\t') || *text == '\x7f')
            REFUSE(in, "the text has the control character 0x%02x; remove it", *text);
}

static void add_piece(ini_parser *in, char *text)
{
    if (!in->key)
        return;
    text = trim(text);
    char *quoted = unquote(text);
    text = quoted ? quoted : cut_comment(in, text);
    check_text(in, text);
    const size_t length = strlen(text);
    if (!length)
        return;
    if (in->value.count + length >= GTALLY_INI_MAX_VALUE_BYTES) {
        REFUSE(in, "'%s' is longer than the limit of %d KiB; split it", in->key->name,
               GTALLY_INI_MAX_VALUE_BYTES >> 10);
        return;
    }
    if (!GTALLY_RESERVE(&in->value, length + 1) || !GTALLY_RESERVE(&in->pieces, 1)) {
        run_out_of_memory(in);
        return;
    }
    if (in->value.count)
        in->value.items[in->value.count++] = ' ';
    in->pieces.items[in->pieces.count++] = (gtally_ini_piece){(uint32_t)in->value.count, in->line};
    memcpy(in->value.items + in->value.count, text, length);
    in->value.count += length;
}

static void finish_key(ini_parser *in)
{
    if (in->key && in->value.count) {
        gtally_arena *arena = &in->file->arena;
        gtally_ini_value *value = &in->section->values[in->key - in->section->kind->keys];
        value->text = gtally_arena_slice(arena, in->value.items, in->value.count);
        value->pieces =
            gtally_arena_copy(arena, in->pieces.items, in->pieces.count, sizeof *value->pieces);
        value->piece_count = (uint32_t)in->pieces.count;
        if (arena->failed)
            run_out_of_memory(in);
    }
    in->has_key = false;
    in->key = NULL;
    in->value.count = in->pieces.count = 0;
}

static void finish_section(ini_parser *in)
{
    finish_key(in);
    const gtally_ini_section *section = in->section;
    for (size_t i = 0; section && in->status == GTALLY_OK && i < section->kind->key_count; i++) {
        const gtally_ini_value *value = &section->values[i];
        if (section->kind->keys[i].is_required && !value->text)
            REFUSE_AT(in, value->line ? value->line : section->line,
                      "[%s %s] needs a value for '%s'", section->kind->name, section->name,
                      section->kind->keys[i].name);
    }
    in->section = NULL;
}

static void keep_section(ini_parser *in, const gtally_ini_kind *kind, gtally_name_index *lines,
                         const char *name)
{
    const uint32_t *earlier = gtally_name_index_get(lines, name);
    if (earlier) {
        REFUSE(in, "[%s %s] is already on line %u; rename or remove one", kind->name, name,
               *earlier);
        return;
    }
    gtally_arena *arena = &in->file->arena;
    const gtally_ini_section section = {
        .kind = kind,
        .name = gtally_arena_text(arena, name),
        .line = in->line,
        .values = GTALLY_ARENA_NEW(arena, gtally_ini_value, kind->key_count)};
    const uint32_t *line = gtally_arena_copy(arena, &in->line, 1, sizeof in->line);
    if (arena->failed || !gtally_name_index_put(lines, section.name, line) ||
        !GTALLY_APPEND(&in->file->sections, section))
        run_out_of_memory(in);
    else
        in->section = &in->file->sections.items[in->file->sections.count - 1];
}

static void open_section(ini_parser *in, const char *kind, const char *name)
{
    gtally_suggestion suggestion = {.wanted = kind};
    size_t known = 0;
    while (known < GTALLY_COUNT_OF(product_kinds) && !gtally_same_name(kind, product_kinds[known]))
        gtally_suggestion_offer(&suggestion, product_kinds[known++]);
    if (known == GTALLY_COUNT_OF(product_kinds))
        REFUSE(in, "unknown kind of section '%.60s'%s; write [KIND NAME], as in [%s NAME]", kind,
               suggestion.text, in->kinds[0].name);
    else if (!name[0] || strlen(name) > GTALLY_LONGEST_NAME)
        REFUSE(in, "the section needs a name of 1 to %d bytes, as in [%s NAME]",
               GTALLY_LONGEST_NAME, kind);
    for (size_t i = 0; in->status == GTALLY_OK && i < in->kind_count; i++)
        if (gtally_same_name(kind, in->kinds[i].name))
            keep_section(in, &in->kinds[i], &in->section_lines[known], name);
    in->has_section = true;
}

static void read_heading(ini_parser *in)
{
    finish_section(in);
    if (in->status != GTALLY_OK)
        return;
    char *end = strchr(in->text, ']');
    if (!end || !is_only_comment(end + 1)) {
        REFUSE(in, end ? "text follows the section's ']'; put it on a line of its own"
                       : "the section's heading lacks its ']'");
        return;
    }
    *end = '\0';
    char *kind = trim(in->text + 1);
    check_text(in, kind);
    char *name = kind + strcspn(kind, BLANKS);
    if (*name)
        *name++ = '\0';
    name = trim(name);
    const char *quoted = unquote(name);
    if (in->status == GTALLY_OK)
        open_section(in, kind, quoted ? quoted : name);
}

static const gtally_ini_key *find_key(const gtally_ini_kind *kind, const char *text, size_t length)
{
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    for (size_t i = 0; i < kind->key_count; i++) {
        const char *name = kind->keys[i].name;
        size_t same = 0;
        while (same < length && (gtally_fold_case(text[same]) == name[same] ||
                                 (name[same] == '_' && strchr("- ", text[same]))))
            same++;
        if (same == length && !name[same])
            return &kind->keys[i];
    }
    return NULL;
}

static void refuse_key(ini_parser *in, const char *name)
{
    const gtally_ini_kind *kind = in->section->kind;
    gtally_suggestion suggestion = {.wanted = name};
    gtally_error known = {""};
    for (size_t i = 0; i < kind->key_count; i++) {
        gtally_suggestion_offer(&suggestion, kind->keys[i].name);
        gtally_error_format(&known, "%s%s%s", known.message, i ? ", " : "", kind->keys[i].name);
    }
    const int written = (int)strcspn(in->text, "=");
    const bool has_colon = in->text[written] && memchr(in->text, ':', written);
    REFUSE(in, "unknown key '%.60s'%s%s; the keys of a [%s] are %s", name, suggestion.text,
           has_colon ? " (a ':' ends a key, like '=')" : "", kind->name, known.message);
}

static int read_key(void *user_data, const char *section, const char *name, const char *cut_value)
{
    (void)section;
    (void)cut_value;
    ini_parser *in = user_data;
    in->awaits_key = false;
    finish_key(in);
    in->has_key = true;
    in->key_indent = in->indent;
    check_text(in, name);
    if (in->status == GTALLY_OK && !in->has_section)
        REFUSE(in, "'%.60s' is outside any section; put a heading such as [%s NAME] above it", name,
               in->kinds[0].name);
    if (in->status != GTALLY_OK || !in->section)
        return 1;
    in->key = find_key(in->section->kind, name, strlen(name));
    if (!in->key) {
        refuse_key(in, name);
        return 1;
    }
    gtally_ini_value *value = &in->section->values[in->key - in->section->kind->keys];
    if (value->line) {
        REFUSE(in,
               "'%s' is already set on line %u; remove one, or indent a line to continue a value",
               in->key->name, value->line);
        return 1;
    }
    value->line = in->line;
    add_piece(in, strpbrk(in->text, "=:") + 1);
    return 1;
}

/* An indented line continues a value unless it reads as a key. */
static bool is_continuation(const ini_parser *in)
{
    if (!in->has_key || in->indent <= in->key_indent)
        return false;
    const size_t word = strcspn(in->text, BLANKS "=;#");
    if (in->text[word + strspn(in->text + word, BLANKS)] == '=')
        return false;
    const size_t length = strcspn(in->text, "=:");
    return !in->section || !in->text[length] || !find_key(in->section->kind, in->text, length);
}

static char *next_line(char *buffer, int buffer_bytes, void *stream)
{
    ini_parser *in = stream;
    if (in->awaits_key)
        check_text(in, in->text);
    if (in->awaits_key && in->status == GTALLY_OK)
        REFUSE(in,
               "expected 'key = value' or a [section], not '%.60s'; indent a line that "
               "continues a value, and start a comment with ';'",
               in->text);
    while (in->status == GTALLY_OK && in->unread) {
        char *line = strsep(&in->unread, "\n");
        in->line++;
        in->indent = strspn(line, BLANKS);
        in->text = trim(line);
        if (in->text[0] == '[') {
            read_heading(in);
        } else if (!is_only_comment(in->text) && is_continuation(in)) {
            add_piece(in, in->text);
        } else {
            in->awaits_key = !is_only_comment(in->text);
            /* Given a full buffer, newer inih discards lines until one ends in a newline. */
            snprintf(buffer, (size_t)buffer_bytes - 1, "%s", in->text);
            return buffer;
        }
    }
    return NULL;
}

gtally_status gtally_ini_read(const char *path, const gtally_ini_kind *kinds, size_t kind_count,
                              gtally_ini_file *file, gtally_error *error)
{
    *file = (gtally_ini_file){0};
    char *text = NULL;
    ini_parser in = {.file = file, .kinds = kinds, .kind_count = kind_count, .error = error};
    in.status = gtally_ini_load_text(path, &text, error);
    in.unread = text;
    if (in.status == GTALLY_OK && !(file->path = gtally_arena_text(&file->arena, path)))
        run_out_of_memory(&in);
    if (in.status == GTALLY_OK && ini_parse_stream(next_line, &in, read_key, &in) < 0)
        run_out_of_memory(&in);
    if (in.status == GTALLY_OK)
        finish_section(&in);
    for (size_t i = 0; i < GTALLY_COUNT_OF(product_kinds); i++)
        gtally_name_index_release(&in.section_lines[i]);
    free(in.value.items);
    free(in.pieces.items);
    free(text);
    if (in.status != GTALLY_OK)
        gtally_ini_release(file);
    return in.status;
}

void gtally_ini_release(gtally_ini_file *file)
{
    free(file->sections.items);
    gtally_arena_release(&file->arena);
    *file = (gtally_ini_file){0};
}

uint32_t gtally_ini_line_at(const gtally_ini_value *value, const char *place)
{
    uint32_t low = 0;
    for (uint32_t high = value->piece_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        if (value->text + value->pieces[middle].offset <= place)
            low = middle;
        else
            high = middle;
    }
    return value->pieces[low].line;
}

gtally_status gtally_ini_flag(const gtally_ini_file *file, const gtally_ini_value *value,
                              bool *flag, gtally_error *error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    if (!value->text)
        return GTALLY_OK;
    for (size_t i = 0; i < GTALLY_COUNT_OF(words); i++) {
        if (gtally_same_name(value->text, words[i])) {
            *flag = i % 2;
            return GTALLY_OK;
        }
    }
    return GTALLY_INI_FAIL(error, file, value->line, "expected yes or no, not '%.60s'",
                           value->text);
}
