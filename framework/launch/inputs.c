#include "launch/inputs.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool gtally_inputs_add(gtally_inputs *inputs, int descriptor)
{
    const bool is_input =
        descriptor == STDIN_FILENO ||
        (descriptor > STDERR_FILENO && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY);
    const gtally_given_input input = {descriptor, lseek(descriptor, 0, SEEK_CUR), NULL, descriptor};
    return !is_input || GTALLY_APPEND(&inputs->list, input);
}

void gtally_inputs_release(gtally_inputs *inputs)
{
    for (size_t i = 0; i < inputs->list.count; i++)
        gtally_kept_input_destroy(inputs->list.items[i].kept);
    free(inputs->list.items);
}

/* As /dev/fd/N or /proc/self/fd/N, alone or within an argument. */
static bool is_named(int descriptor, char *const *arguments)
{
    char name[32];
    const int length = snprintf(name, sizeof name, "/fd/%d", descriptor);
    for (; *arguments; arguments++) {
        for (const char *at = *arguments; (at = strstr(at, name)); at++) {
            if (!isdigit((unsigned char)at[length]))
                return true;
        }
    }
    return false;
}

gtally_status gtally_inputs_begin(gtally_inputs *inputs, char *const *arguments,
                                  gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < inputs->list.count; i++) {
        gtally_given_input *input = &inputs->list.items[i];
        const bool is_stdin = input->descriptor == STDIN_FILENO;
        if (input->offset >= 0 && (is_stdin || inputs->are_repeated))
            lseek(input->descriptor, input->offset, SEEK_SET);
        if (inputs->are_repeated && !input->kept &&
            (is_stdin || is_named(input->descriptor, arguments)))
            status = gtally_kept_input_create(input->descriptor, &input->kept, error);
        if (input->kept)
            status = gtally_kept_input_begin(input->kept, &input->stream, error);
    }
    return status;
}

void gtally_inputs_connect(const gtally_inputs *inputs)
{
    for (size_t i = 0; i < inputs->list.count; i++)
        dup2(inputs->list.items[i].stream, inputs->list.items[i].descriptor);
}

gtally_status gtally_inputs_end(gtally_inputs *inputs, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; i < inputs->list.count; i++) {
        gtally_given_input *input = &inputs->list.items[i];
        input->stream = input->descriptor;
        if (input->kept && gtally_kept_input_end(input->kept, error) != GTALLY_OK)
            status = GTALLY_ERROR_IO;
    }
    return status;
}
