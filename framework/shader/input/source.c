#include "shader/input/source.h"

#include "util/array.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_STRUCTS = 256 };

/* A word, or one other character. It is empty at the end of the text. */
typedef struct token {
    const char *start;
    size_t length;
} token;

/* What has been seen since the last declaration ended. */
typedef struct declaration {
    token name, type; /* of a function, or the name of a struct */
    bool is_struct, has_parameters;
    bool in_output;                     /* past an `out`, or past the parameters */
    const gtally_stage_info *declared;  /* by an attribute */
    const gtally_stage_info *suggested; /* by semantics */
} declaration;

typedef struct source_scanner {
    gtally_source_outline *outline;
    const char *next;
    token last[2]; /* the latest first */
    uint32_t braces, brackets, parentheses;
    declaration now;
    bool may_be_mesh, has_workgroup;
    /* Those whose members have a semantic that one stage puts out. */
    declaration structs[MOST_STRUCTS];
    uint32_t struct_count;
} source_scanner;

static bool is(token one, const char *text)
{
    return one.length == strlen(text) && memcmp(one.start, text, one.length) == 0;
}

static bool is_same(token one, const char *start, size_t length)
{
    return one.length == length && memcmp(one.start, start, length) == 0;
}

static bool begins(token one, const char *text)
{
    return one.length >= strlen(text) && strncasecmp(one.start, text, strlen(text)) == 0;
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            for (at += 2; *at && !(at[0] == '*' && at[1] == '/');)
                at++;
            at += *at ? 2 : 0;
        } else {
            return at;
        }
    }
}

/* A string is one token, with its quotes. */
static token take_token(const char **next)
{
    const char *start = skip_blanks(*next), *end = start + (*start != '\0');
    while (is_in_word(*start) && is_in_word(*end))
        end++;
    if (*start == '"') {
        end += strcspn(end, "\"\n");
        end += *end == '"';
    }
    *next = end;
    return (token){start, (size_t)(end - start)};
}

static void read_directive(source_scanner *self)
{
    gtally_source_outline *outline = self->outline;
    const char *end = strchrnul(self->next, '\n');
    while (*end && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\')))
        end = strchrnul(end + 1, '\n');
    token words[4];
    for (size_t i = 0; i < GTALLY_COUNT_OF(words); i++) {
        self->next += strspn(self->next, " \t");
        words[i] = self->next < end && !strchr("/\r", *self->next) ? take_token(&self->next)
                                                                   : (token){end, 0};
    }
    outline->has_version |= is(words[0], "version");
    outline->has_include |= is(words[0], "include");
    self->may_be_mesh |=
        is(words[0], "extension") && memmem(words[1].start, words[1].length, "mesh", 4);
    if (is(words[0], "pragma") && is(words[1], "shader_stage") && !outline->glsl_stage)
        outline->glsl_stage = gtally_stage_of_word(words[3].start, words[3].length);
    self->next = self->next > end ? self->next : end;
}

static void note_language(source_scanner *self, token word)
{
    static const char *const hlsl[] = {
        "cbuffer",      "numthreads",        "float2", "float3", "float4",
        "SamplerState", "RWStructuredBuffer"};
    self->has_workgroup |= begins(word, "local_size_");
    bool is_hlsl = word.length > 3 && memcmp(word.start, "SV_", 3) == 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(hlsl); i++)
        is_hlsl |= is(word, hlsl[i]);
    if (is_hlsl)
        self->outline->language = GTALLY_LANGUAGE_HLSL;
}

static void read_attribute(source_scanner *self, token word)
{
    static const struct {
        const char *attribute, *stage;
    } attributes[] = {{"outputcontrolpoints", "tesc"},
                      {"outputtopology", "mesh"},
                      {"maxvertexcount", "geom"},
                      {"domain", "tese"},
                      {"numthreads", "comp"}};
    declaration *now = &self->now;
    if (is(self->last[1], "shader") && *word.start == '"' && word.length > 2) {
        now->declared = gtally_stage_of_word(word.start + 1, word.length - 2);
        return;
    }
    /* A stage may also have the attributes of later rows. */
    for (size_t i = 0; i < GTALLY_COUNT_OF(attributes); i++) {
        const gtally_stage_info *stage = gtally_stage_named(attributes[i].stage);
        if (now->suggested == stage)
            return;
        if (is(word, attributes[i].attribute)) {
            now->suggested = stage;
            return;
        }
    }
}

static const gtally_stage_info *stage_that_puts_out(const source_scanner *self, token word)
{
    if (begins(word, "SV_Position"))
        return gtally_stage_named("vert");
    if (begins(word, "SV_Target") || begins(word, "SV_Depth"))
        return gtally_stage_named("frag");
    for (uint32_t i = 0; i < self->struct_count; i++) {
        if (is_same(self->structs[i].name, word.start, word.length))
            return self->structs[i].suggested;
    }
    return NULL;
}

/* As VSMain, main_ps, fragmentMain or plain PS. */
static const gtally_stage_info *stage_of_function(token name)
{
    const size_t main = strlen("main");
    if (name.length > main && begins(name, "main")) {
        const size_t skipped = main + (name.start[main] == '_');
        return gtally_stage_of_word(name.start + skipped, name.length - skipped);
    }
    if (name.length > main && strncasecmp(name.start + name.length - main, "main", main) == 0)
        name.length -= main + (name.start[name.length - main - 1] == '_');
    else if (name.length > 2)
        return NULL;
    return gtally_stage_of_word(name.start, name.length);
}

static void end_function(source_scanner *self)
{
    gtally_source_outline *outline = self->outline;
    const declaration *now = &self->now;
    const gtally_stage_info *stage = now->declared ? now->declared : stage_of_function(now->name);
    stage = stage ? stage : now->suggested;
    stage = stage ? stage : stage_that_puts_out(self, now->type);
    /* The branches of an #if may each define it. */
    for (uint32_t i = 0; i < outline->entry_count; i++) {
        if (is_same(now->name, outline->entries[i].name, outline->entries[i].name_length))
            return;
    }
    if ((stage || is(now->name, "main")) && outline->entry_count < GTALLY_MOST_SOURCE_ENTRIES)
        outline->entries[outline->entry_count++] =
            (gtally_source_entry){now->name.start, now->name.length, stage};
}

static void end_declaration(source_scanner *self)
{
    if (self->now.is_struct && self->now.suggested && self->struct_count < MOST_STRUCTS)
        self->structs[self->struct_count++] = self->now;
    self->now = (declaration){0};
    self->brackets = self->parentheses = 0;
}

/* A function that another calls only looked like an entry point. */
static void note_call(source_scanner *self, token name)
{
    gtally_source_outline *outline = self->outline;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < outline->entry_count; i++) {
        if (!is_same(name, outline->entries[i].name, outline->entries[i].name_length) ||
            is(name, "main"))
            outline->entries[kept++] = outline->entries[i];
    }
    outline->entry_count = kept;
}

static void read_body(source_scanner *self, token word)
{
    declaration *now = &self->now;
    if (now->is_struct && !now->suggested && is(self->last[0], ":"))
        now->suggested = stage_that_puts_out(self, word);
    if (is(word, "(") && !is(self->last[1], "."))
        note_call(self, self->last[0]);
    self->braces += is(word, "{") - is(word, "}");
    if (!self->braces)
        end_declaration(self);
}

static void read_head(source_scanner *self, token word)
{
    declaration *now = &self->now;
    if (is(word, "[") || self->brackets) {
        self->brackets += is(word, "[") - is(word, "]");
        if (!now->has_parameters)
            read_attribute(self, word);
    } else if (is(word, ";")) {
        end_declaration(self);
    } else if (is(word, "{")) {
        self->braces = 1;
        if (now->has_parameters && !now->is_struct)
            end_function(self);
    } else if (is(word, "(")) {
        if (!now->has_parameters && !is(self->last[1], ":"))
            *now = (declaration){self->last[0], self->last[1], false,         true,
                                 false,         now->declared, now->suggested};
        self->parentheses++;
    } else if (is(word, ")") || is(word, ",")) {
        self->parentheses -= is(word, ")") && self->parentheses;
        now->in_output = !self->parentheses;
    } else if (is(self->last[0], "struct")) {
        now->is_struct = true;
        now->name = word;
    } else if (now->has_parameters) {
        now->in_output |= is(word, "out");
        if (!now->suggested && now->in_output)
            now->suggested = stage_that_puts_out(self, word);
        if (!now->suggested && begins(word, "SV_VertexID"))
            now->suggested = gtally_stage_named("vert");
    }
}

static bool is_spirv_text(const char *text)
{
    while (*text == ';' || isspace((unsigned char)*text))
        text = *text == ';' ? strchrnul(text, '\n') : text + 1;
    return is(take_token(&text), "OpCapability");
}

void gtally_outline_source(const char *text, gtally_source_outline *outline)
{
    *outline = (gtally_source_outline){0};
    if (is_spirv_text(text)) {
        outline->language = GTALLY_LANGUAGE_SPIRV_TEXT;
        return;
    }
    source_scanner self = {.outline = outline, .next = text, .last = {{text, 0}, {text, 0}}};
    for (token word; (word = take_token(&self.next)).length;) {
        if (is(word, "#")) {
            read_directive(&self);
            continue;
        }
        note_language(&self, word);
        if (self.braces)
            read_body(&self, word);
        else
            read_head(&self, word);
        self.last[1] = self.last[0];
        self.last[0] = word;
    }
    if (outline->has_version)
        outline->language = GTALLY_LANGUAGE_GLSL;
    if (!outline->glsl_stage && self.has_workgroup && !self.may_be_mesh)
        outline->glsl_stage = gtally_stage_named("comp");
}
