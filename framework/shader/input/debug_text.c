#include "shader/input/debug_text.h"

#include "shader/code.h"
#include "spirv/module_index.h"
#include "util/error.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { SOURCE_FILE = 3, SOURCE_TEXT = 4 };   /* places in OpSource */
enum { MOST_TEXT_BYTES = 4 * (0xffff - 5) }; /* in one instruction */

typedef struct text_mender {
    const gtally_shader_source *source;
    gtally_module_index module;
    uint32_t own_file; /* the OpString of the source itself */
    GTALLY_ARRAY(uint32_t) words;
    bool failed;
} text_mender;

/* An instruction of `count` words as in `head`, and then `text` unless that is NULL. */
static void put(text_mender *self, const uint32_t *head, uint32_t count, const char *text,
                size_t length)
{
    const uint32_t all = count + (text ? length / sizeof *head + 1 : 0);
    self->failed |= !GTALLY_RESERVE(&self->words, all);
    if (self->failed)
        return;
    uint32_t *at = self->words.items + self->words.count;
    at[all - 1] = 0;
    memcpy(at, head, count * sizeof *head);
    if (text)
        memcpy(at + count, text, length);
    *at = all << SpvWordCountShift | gtally_opcode(head);
    self->words.count += all;
}

static void put_source(text_mender *self, const uint32_t *at, const char *text, size_t length)
{
    static const uint32_t continued = SpvOpSourceContinued;
    put(self, at, SOURCE_TEXT, text, MIN(length, MOST_TEXT_BYTES));
    for (size_t done = MOST_TEXT_BYTES; done < length; done += MOST_TEXT_BYTES)
        put(self, &continued, 1, text + done, MIN(length - done, MOST_TEXT_BYTES));
}

/* UTF-8 has no such byte. */
static bool is_damaged(const uint32_t *at, uint32_t place)
{
    return place < gtally_word_count(at) &&
           memchr(at + place, 0xff, (gtally_word_count(at) - place) * sizeof *at);
}

static bool has_damaged_text(const text_mender *self, const uint32_t *source)
{
    const uint32_t *end = self->module.words + self->module.word_count;
    bool damaged = is_damaged(source, SOURCE_TEXT);
    for (const uint32_t *at = source + gtally_word_count(source);
         at < end && gtally_opcode(at) == SpvOpSourceContinued; at += gtally_word_count(at))
        damaged |= is_damaged(at, 1);
    return damaged;
}

/* The name of an included file starts with the source's folder, unless -I found it. */
static void mend_name(const text_mender *self, uint32_t *at)
{
    const char *folder = self->source->path;
    const size_t length = (size_t)(basename(folder) - folder);
    char *name = (char *)(at + 2);
    if (!is_damaged(at, 2) || strlen(gtally_text_operand(at, 2)) < length)
        return;
    for (size_t i = 0; i < length; i++) {
        if (name[i] != folder[i] && name[i] != '\xff')
            return;
    }
    memcpy(name, folder, length);
}

static void mend_source(text_mender *self, const uint32_t *at)
{
    const gtally_shader_source *source = self->source;
    const bool is_own = at[SOURCE_FILE] == self->own_file;
    if (is_own && source->text) {
        put_source(self, at, source->text, strlen(source->text));
        return;
    }
    const char *path =
        is_own ? source->path
               : gtally_text_operand(gtally_definition_of(&self->module, at[SOURCE_FILE]), 2);
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    gtally_bytes text = {0};
    if (file >= 0 && gtally_read_to_end(file, GTALLY_MAX_SHADER_BYTES, &text) == GTALLY_OK)
        put_source(self, at, text.items, text.count);
    else
        put_source(self, at, NULL, 0);
    if (file >= 0)
        close(file);
    free(text.items);
}

static void mend(text_mender *self)
{
    GTALLY_EACH_INSTRUCTION (at, &self->module) {
        if (!self->own_file && gtally_opcode(at) == SpvOpSource)
            self->own_file = gtally_word_at(at, SOURCE_FILE);
        if (gtally_opcode(at) == SpvOpString)
            mend_name(self, (uint32_t *)at);
    }
    bool is_replaced = false;
    GTALLY_EACH_INSTRUCTION (at, &self->module) {
        const SpvOp opcode = gtally_opcode(at);
        if (is_replaced && opcode == SpvOpSourceContinued)
            continue;
        is_replaced = opcode == SpvOpSource && gtally_word_count(at) > SOURCE_TEXT &&
                      has_damaged_text(self, at);
        if (is_replaced)
            mend_source(self, at);
        else if (opcode == SpvOpString && self->own_file && gtally_word_at(at, 1) == self->own_file)
            put(self, at, 2, self->source->path, strlen(self->source->path));
        else
            put(self, at, gtally_word_count(at), NULL, 0);
    }
}

gtally_status gtally_mend_debug_text(const gtally_shader_source *source, gtally_bytes *spirv,
                                     gtally_error *error)
{
    const gtally_status status = gtally_check_whole(spirv->items, spirv->count, error);
    if (status != GTALLY_OK)
        return status;
    text_mender self = {.source = source,
                        .module = gtally_index_module(spirv->items, spirv->count)};
    self.failed = !self.module.ids || !GTALLY_RESERVE(&self.words, GTALLY_SPIRV_HEADER_WORDS);
    if (!self.failed) {
        memcpy(self.words.items, spirv->items, GTALLY_SPIRV_HEADER_WORDS * sizeof(uint32_t));
        self.words.count = GTALLY_SPIRV_HEADER_WORDS;
        mend(&self);
    }
    free(self.module.ids);
    if (self.failed) {
        free(self.words.items);
        return GTALLY_FAIL_MEMORY(error);
    }
    free(spirv->items);
    *spirv = (gtally_bytes){(char *)self.words.items, self.words.count * sizeof(uint32_t),
                            self.words.capacity * sizeof(uint32_t)};
    return GTALLY_OK;
}
