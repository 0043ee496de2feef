#include "vulkan/layer_common/label_path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { DEEPEST_REPEAT = GTALLY_MAX_LABEL_DEPTH / 4 };

/* Where the innermost text starts. There must be one. */
static size_t last_start(const gtally_label_stack *stack)
{
    const char *end = memrchr(stack->texts.items, '\0', stack->texts.count - 1);
    return end ? (size_t)(end + 1 - stack->texts.items) : 0;
}

static bool is_deep_repeat(const gtally_label_stack *stack, const char *text)
{
    return stack->kept >= DEEPEST_REPEAT && stack->depth == stack->kept &&
           (!stack->repeats || stack->repeated_depth == stack->depth) &&
           strncmp(stack->texts.items + last_start(stack), text, GTALLY_MAX_NAME_BYTES - 1) == 0;
}

void gtally_label_stack_push(gtally_label_stack *stack, const char *text)
{
    if (is_deep_repeat(stack, text)) {
        stack->repeated_depth = stack->depth;
        stack->repeats++;
        return;
    }
    const size_t length = strnlen(text, GTALLY_MAX_NAME_BYTES - 1);
    if (stack->depth++ != stack->kept || stack->kept == GTALLY_MAX_LABEL_DEPTH ||
        !GTALLY_RESERVE(&stack->texts, length + 1))
        return;
    *(char *)mempcpy(stack->texts.items + stack->texts.count, text, length) = '\0';
    stack->texts.count += length + 1;
    stack->kept++;
}

void gtally_label_stack_pop(gtally_label_stack *stack)
{
    if (stack->repeats && stack->depth == stack->repeated_depth) {
        stack->repeats--;
        return;
    }
    if (!stack->depth || stack->depth-- > stack->kept)
        return;
    stack->texts.count = last_start(stack);
    stack->kept--;
}

void gtally_label_stack_copy(gtally_label_stack *copy, const gtally_label_stack *original)
{
    copy->repeats = copy->depth = copy->texts.count = copy->kept = 0;
    const char *text = original->texts.items;
    for (uint32_t i = 0; i < original->kept; i++, text += strlen(text) + 1)
        gtally_label_stack_push(copy, text);
}

void gtally_label_stack_free(gtally_label_stack *stack)
{
    free(stack->texts.items);
}

static uint32_t depth_of(const gtally_label_path *path)
{
    return MIN(path->outer->kept + path->inner->kept, GTALLY_MAX_LABEL_DEPTH);
}

const char *gtally_label_path_innermost(const gtally_label_path *path)
{
    const char *innermost = "", *text = path->outer->texts.items;
    for (uint32_t i = 0; i < depth_of(path); i++, text += strlen(text) + 1) {
        if (i == path->outer->kept)
            text = path->inner->texts.items;
        if (*text)
            innermost = text;
    }
    return innermost;
}

void gtally_label_path_close(gtally_label_path *path)
{
    gtally_label_stack_pop(path->inner);
    path->valid = MIN(path->valid, depth_of(path));
}

/* With no text it only closes. */
static void write_record(gtally_record_writer *writer, uint32_t keep, const char *text)
{
    gtally_label_record *record = gtally_record_writer_add_text(
        writer, GTALLY_RECORD_LABEL, offsetof(gtally_label_record, text), text ? text : "",
        GTALLY_MAX_NAME_BYTES);
    if (record) {
        record->keep = keep;
        record->opens = text != NULL;
    }
}

void gtally_label_path_write(gtally_label_path *path, gtally_record_writer *writer)
{
    const uint32_t depth = depth_of(path);
    if (path->valid == depth && path->written != depth)
        write_record(writer, depth, NULL);
    const char *text = path->outer->texts.items;
    for (uint32_t i = 0; path->valid < depth && i < depth; i++, text += strlen(text) + 1) {
        if (i == path->outer->kept)
            text = path->inner->texts.items;
        if (i >= path->valid)
            write_record(writer, i, text);
    }
    path->written = path->valid = depth;
}
