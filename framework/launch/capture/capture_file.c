/* The layout is that of GFXReconstruct's framework/format/format.h and api_call_id.h. */
#include "launch/capture/capture_file.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "GFXR"
#define COMPRESSED_BLOCK 0x80000000U
#define VULKAN_CALL(number) (0x10000 | (number))

/* Both have the same length. */
#define OPENING_SEAL "gputally: capture begins"
#define CLOSING_SEAL "gputally: capture is all"

enum { STATE_MARKER_BLOCK = 2, META_BLOCK = 3, CALL_BLOCK = 4, BEGIN_MARKER = 1, END_MARKER = 2 };
enum { DISPLAY_MESSAGE = VULKAN_CALL(1) };

enum {
    DESTROY_INSTANCE = VULKAN_CALL(0x1001),
    DESTROY_DEVICE = VULKAN_CALL(0x100c),
    QUEUE_SUBMIT = VULKAN_CALL(0x1012),
    CREATE_SWAPCHAIN = VULKAN_CALL(0x10aa),
    QUEUE_PRESENT = VULKAN_CALL(0x10ae),
    QUEUE_SUBMIT_2_KHR = VULKAN_CALL(0x1230),
    QUEUE_SUBMIT_2 = VULKAN_CALL(0x1257)
};

typedef struct file_header {
    char magic[4];
    uint32_t major_version;
    uint32_t minor_version;
    uint32_t option_count; /* each of 8 bytes */
} file_header;

/* A block's header, and the word after it: the call's id, or the marker's type. */
typedef struct block_start {
    uint64_t body_bytes;
    uint32_t type;
    uint32_t subject;
} block_start;

/* The format marks no end, so a message at the start promises another there. GFXReconstruct's tools
 * log such blocks, and keep them when they rewrite a file. */
typedef struct seal {
    block_start start;
    uint64_t thread;
    char text[sizeof OPENING_SEAL - 1];
} seal;

_Static_assert(sizeof OPENING_SEAL == sizeof CLOSING_SEAL && sizeof(seal) == 48, "no padding");

enum { OPTION_BYTES = 8, BLOCK_HEADER_BYTES = offsetof(block_start, subject) };

static seal seal_with(const char *text)
{
    seal made = {.start = {sizeof made - BLOCK_HEADER_BYTES, META_BLOCK, DISPLAY_MESSAGE}};
    memcpy(made.text, text, sizeof made.text);
    return made;
}

/* Most blocks are tiny and some are huge, so neither a read for each nor reading all would do. */
typedef struct window {
    int file;
    uint64_t offset;
    size_t length;
    char bytes[16 << 10];
} window;

/* False at the end of the file, with errno 0, and after a failed read. */
static bool read_at(window *view, uint64_t offset, void *out, size_t length)
{
    if (offset + length > view->offset + view->length) {
        errno = 0;
        const ssize_t got = pread(view->file, view->bytes, sizeof view->bytes, (off_t)offset);
        if (got < (ssize_t)length)
            return false;
        view->offset = offset;
        view->length = (size_t)got;
    }
    memcpy(out, view->bytes + (offset - view->offset), length);
    return true;
}

static bool count_call(gtally_capture_file *capture, uint32_t call)
{
    capture->has_swapchain |= call == CREATE_SWAPCHAIN;
    if (capture->state_is_cut)
        return true;
    switch (call) {
    case QUEUE_SUBMIT:
    case QUEUE_SUBMIT_2_KHR:
    case QUEUE_SUBMIT_2:
        capture->submits++;
        capture->is_finished = false;
        return GTALLY_APPEND(&capture->presents, 0);
    case QUEUE_PRESENT:
        capture->frames++;
        capture->presents.items[capture->submits]++;
        capture->is_finished = true;
        return true;
    case DESTROY_DEVICE:
    case DESTROY_INSTANCE:
        capture->is_finished = true;
        return true;
    default:
        return true;
    }
}

static bool count_block(gtally_capture_file *capture, const block_start *block)
{
    if (block->type == STATE_MARKER_BLOCK) {
        capture->has_state = true;
        capture->state_is_cut = block->subject != END_MARKER;
    }
    return (block->type & ~COMPRESSED_BLOCK) != CALL_BLOCK || count_call(capture, block->subject);
}

static void note_seal(window *view, uint64_t offset, gtally_capture_file *capture)
{
    seal found;
    if (!read_at(view, offset, &found, sizeof found))
        return;
    if (memcmp(found.text, OPENING_SEAL, sizeof found.text) == 0)
        capture->lacks_end = true;
    if (memcmp(found.text, CLOSING_SEAL, sizeof found.text) == 0) {
        capture->lacks_end = false;
        capture->is_finished = true;
    }
}

static gtally_status refuse_read(const char *path, const char *cause, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "cannot read %s: %s", path, cause);
}

static gtally_status read_blocks(window *view, const char *path, gtally_capture_file *capture,
                                 gtally_error *error)
{
    file_header header;
    if (!read_at(view, 0, header.magic, sizeof header.magic) ||
        memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT, "%s is %s: 'gputally capture' makes one", path,
            capture->bytes ? "not a GFXReconstruct capture" : "empty, so it is no capture");
    if (!read_at(view, 0, &header, sizeof header))
        return GTALLY_OK;
    if (!GTALLY_APPEND(&capture->presents, 0))
        return GTALLY_FAIL_MEMORY(error);

    uint64_t offset = sizeof header + (uint64_t)header.option_count * OPTION_BYTES;
    capture->header_bytes = offset;
    while (offset <= capture->bytes) {
        capture->whole_bytes = offset;
        block_start block;
        if (!read_at(view, offset, &block, sizeof block))
            return errno ? refuse_read(path, strerror(errno), error) : GTALLY_OK;
        /* No block is that short. Zeros are what a crash of the machine leaves. */
        if (block.body_bytes < sizeof block.subject ||
            block.body_bytes > capture->bytes - offset - BLOCK_HEADER_BYTES)
            break;
        if (!count_block(capture, &block))
            return GTALLY_FAIL_MEMORY(error);
        if (block.type == META_BLOCK && block.subject == DISPLAY_MESSAGE)
            note_seal(view, offset, capture);
        offset += BLOCK_HEADER_BYTES + block.body_bytes;
    }
    return GTALLY_OK;
}

gtally_status gtally_capture_file_read(const char *path, gtally_capture_file *capture,
                                       gtally_error *error)
{
    *capture = (gtally_capture_file){0};
    window view = {.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (view.file < 0)
        return refuse_read(path, strerror(errno), error);
    struct stat facts;
    gtally_status status;
    if (fstat(view.file, &facts) == 0 && S_ISREG(facts.st_mode)) {
        capture->bytes = (uint64_t)facts.st_size;
        status = read_blocks(&view, path, capture, error);
    } else {
        status = refuse_read(path, "a capture must be a regular file", error);
    }
    close(view.file);
    return status;
}

gtally_status gtally_capture_file_check(const gtally_capture_file *capture, const char *path,
                                        gtally_error *error)
{
    if (capture->whole_bytes != capture->bytes || capture->state_is_cut || capture->lacks_end)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s is cut short or damaged at byte %" PRIu64 ", after %" PRIu64
                           " frames: copy or capture it again",
                           path, capture->whole_bytes, capture->frames);
    if (capture->submits == 0)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT,
            "%s holds no Vulkan work: it is cut short, or the program submitted none", path);
    return GTALLY_OK;
}

static bool copy_bytes(int from, int to, uint64_t count)
{
    for (ssize_t sent; count; count -= (uint64_t)sent) {
        if ((sent = sendfile(to, from, NULL, count)) <= 0)
            return false;
    }
    return true;
}

static bool write_seal(int file, const char *text)
{
    const seal block = seal_with(text);
    return write(file, &block, sizeof block) == sizeof block;
}

bool gtally_capture_file_seal(gtally_capture_file *capture, const char *path, const char *copy_path)
{
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    const int to = open(copy_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    const bool is_written = to >= 0 && copy_bytes(from, to, capture->header_bytes) &&
                            write_seal(to, OPENING_SEAL) &&
                            copy_bytes(from, to, capture->whole_bytes - capture->header_bytes) &&
                            write_seal(to, CLOSING_SEAL);
    close(from);
    if (to < 0 || close(to) != 0 || !is_written || rename(copy_path, path) != 0)
        return false;
    capture->bytes = capture->whole_bytes += 2 * sizeof(seal);
    return true;
}

void gtally_capture_file_release(gtally_capture_file *capture)
{
    free(capture->presents.items);
    *capture = (gtally_capture_file){0};
}

bool gtally_is_capture(const char *path)
{
    if (fnmatch("*" GTALLY_CAPTURE_SUFFIX, path, FNM_CASEFOLD) == 0)
        return true;
    struct stat facts;
    const int file =
        stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    char magic[sizeof MAGIC] = "";
    const bool found = read(file, magic, strlen(MAGIC)) > 0 && strcmp(magic, MAGIC) == 0;
    close(file);
    return found;
}
