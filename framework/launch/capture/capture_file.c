/* The layout is that of GFXReconstruct's framework/format/format.h and api_call_id.h. */
#include "launch/capture/capture_file.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define MAGIC "GFXR"
#define COMPRESSED_BLOCK 0x80000000U
#define VULKAN_CALL(number) (0x10000 | (number))

/* Both have the same length. */
#define OPENING_SEAL "gputally: capture begins"
#define CLOSING_SEAL "gputally: capture is all"

enum { FRAME_MARKER_BLOCK = 1, STATE_MARKER_BLOCK = 2, META_BLOCK = 3, CALL_BLOCK = 4 };
enum { END_MARKER = 2 };
enum { DISPLAY_MESSAGE = VULKAN_CALL(1), EXECUTE_BLOCKS_FROM_FILE = VULKAN_CALL(34) };
enum { COMPRESSION_OPTION = 1, LZ4_COMPRESSION = 1, ZLIB_COMPRESSION = 2 };

enum {
    DESTROY_INSTANCE = VULKAN_CALL(0x1001),
    DESTROY_DEVICE = VULKAN_CALL(0x100c),
    QUEUE_SUBMIT = VULKAN_CALL(0x1012),
    CREATE_SWAPCHAIN = VULKAN_CALL(0x10aa),
    QUEUE_PRESENT = VULKAN_CALL(0x10ae),
    SEMAPHORE_VALUE_KHR = VULKAN_CALL(0x1171),
    SEMAPHORE_VALUE = VULKAN_CALL(0x1183),
    QUEUE_SUBMIT_2_KHR = VULKAN_CALL(0x1230),
    QUEUE_SUBMIT_2 = VULKAN_CALL(0x1257)
};

typedef struct file_header {
    char magic[4];
    uint32_t major_version;
    uint32_t minor_version;
    uint32_t option_count;
} file_header;

typedef struct file_option {
    uint32_t key;
    uint32_t value;
} file_option;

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

/* Its file's name follows. */
typedef struct __attribute__((packed)) asset_reference {
    block_start start;
    uint64_t thread;
    uint32_t block_count;
    uint64_t offset;
    uint32_t name_bytes;
} asset_reference;

/* The arguments and result of vkGetSemaphoreCounterValue. */
typedef struct __attribute__((packed)) semaphore_poll {
    uint64_t device;
    uint64_t semaphore;
    uint32_t pointer_flags;
    uint64_t pointer;
    uint64_t value;
    int32_t result;
} semaphore_poll;

enum { BLOCK_HEADER_BYTES = offsetof(block_start, subject) };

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
    if (offset < view->offset || offset + length > view->offset + view->length) {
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

typedef struct block_reader {
    window view;
    gtally_capture_file *capture;
    uint32_t compression;
    uint64_t unmarked_presents; /* whose frame markers have not come, and in old files never do */
    bool is_frame_ended;        /* by a marker, so that a present belongs to the same end */
} block_reader;

static void end_frame(gtally_capture_file *capture)
{
    capture->frames++;
    capture->frame_ends.items[capture->submits]++;
}

/* A marker follows each present, VkFrameBoundaryEXT and VR marker. The layer's rule holds here too:
 * a frame that has one of the last two, and then a present, ends once. */
static void count_frame_marker(block_reader *self)
{
    self->capture->is_finished = true;
    if (self->unmarked_presents) {
        self->unmarked_presents--;
    } else {
        self->is_frame_ended = true;
        end_frame(self->capture);
    }
}

static void count_present(block_reader *self)
{
    self->capture->is_finished = true;
    self->unmarked_presents++;
    if (!self->is_frame_ended)
        end_frame(self->capture);
    self->is_frame_ended = false;
}

static bool expand(uint32_t compression, const char *packed, size_t bytes, semaphore_poll *poll)
{
    uLongf length = sizeof *poll;
    if (compression == LZ4_COMPRESSION)
        return LZ4_decompress_safe(packed, (char *)poll, (int)bytes, sizeof *poll) == sizeof *poll;
    return compression == ZLIB_COMPRESSION &&
           uncompress((Bytef *)poll, &length, (const Bytef *)packed, bytes) == Z_OK;
}

/* Before the arguments come the call's id, its thread, and their size if they are compressed. A
 * block is compressed only if that makes them shorter. */
static uint64_t read_poll(block_reader *self, uint64_t offset, const block_start *block)
{
    const bool is_compressed = block->type & COMPRESSED_BLOCK;
    const size_t skipped = sizeof block->subject + (is_compressed ? 2 : 1) * sizeof(uint64_t);
    const uint64_t bytes = block->body_bytes - skipped;
    semaphore_poll poll = {0};
    char packed[sizeof poll];
    if (bytes <= sizeof poll &&
        read_at(&self->view, offset + BLOCK_HEADER_BYTES + skipped,
                is_compressed ? packed : (char *)&poll, bytes) &&
        (!is_compressed || expand(self->compression, packed, bytes, &poll)))
        return poll.result == 0 ? poll.value : 0;
    self->capture->has_unread_polls = true;
    return 0;
}

static bool count_call(block_reader *self, uint64_t offset, const block_start *block)
{
    gtally_capture_file *capture = self->capture;
    const uint32_t call = block->subject;
    capture->has_swapchain |= call == CREATE_SWAPCHAIN;
    if (call == SEMAPHORE_VALUE || call == SEMAPHORE_VALUE_KHR)
        return GTALLY_APPEND(&capture->polls, read_poll(self, offset, block));
    if (capture->state_is_cut)
        return true;
    switch (call) {
    case QUEUE_SUBMIT:
    case QUEUE_SUBMIT_2_KHR:
    case QUEUE_SUBMIT_2:
        capture->submits++;
        capture->is_finished = false;
        return GTALLY_APPEND(&capture->frame_ends, 0);
    case QUEUE_PRESENT:
        count_present(self);
        return true;
    case DESTROY_DEVICE:
    case DESTROY_INSTANCE:
        capture->is_finished = true;
        return true;
    default:
        return true;
    }
}

static void note_asset(window *view, uint64_t offset, gtally_capture_file *capture)
{
    asset_reference found;
    if (!read_at(view, offset, &found, sizeof found) || found.name_bytes > NAME_MAX ||
        !read_at(view, offset + sizeof found, capture->asset_name, found.name_bytes))
        return;
    capture->asset_name[found.name_bytes] = '\0';
    capture->asset_bytes = MAX(capture->asset_bytes, found.offset + sizeof(block_start));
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

/* False if memory ran out. */
static bool count_block(block_reader *self, uint64_t offset, const block_start *block)
{
    gtally_capture_file *capture = self->capture;
    if (block->type == STATE_MARKER_BLOCK) {
        capture->has_state = true;
        capture->state_is_cut = block->subject != END_MARKER;
    }
    if (block->type == FRAME_MARKER_BLOCK && block->subject == END_MARKER && !capture->state_is_cut)
        count_frame_marker(self);
    if (block->type == META_BLOCK && block->subject == DISPLAY_MESSAGE)
        note_seal(&self->view, offset, capture);
    if (block->type == META_BLOCK && block->subject == EXECUTE_BLOCKS_FROM_FILE)
        note_asset(&self->view, offset, capture);
    return (block->type & ~COMPRESSED_BLOCK) != CALL_BLOCK || count_call(self, offset, block);
}

static gtally_status refuse_read(const char *path, const char *cause, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "cannot read %s: %s", path, cause);
}

static gtally_status read_blocks(block_reader *self, const char *path, gtally_error *error)
{
    window *view = &self->view;
    gtally_capture_file *capture = self->capture;
    file_header header;
    if (!read_at(view, 0, header.magic, sizeof header.magic) ||
        memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT, "%s is %s: 'gputally capture' makes one", path,
            capture->bytes ? "not a GFXReconstruct capture" : "empty, so it is no capture");
    if (!read_at(view, 0, &header, sizeof header))
        return GTALLY_OK;
    if (!GTALLY_APPEND(&capture->frame_ends, 0))
        return GTALLY_FAIL_MEMORY(error);

    uint64_t offset = sizeof header + (uint64_t)header.option_count * sizeof(file_option);
    capture->header_bytes = offset;
    file_option option;
    for (uint64_t at = sizeof header; at < offset && read_at(view, at, &option, sizeof option);
         at += sizeof option)
        self->compression = option.key == COMPRESSION_OPTION ? option.value : self->compression;
    while (offset <= capture->bytes) {
        capture->whole_bytes = offset;
        block_start block;
        if (!read_at(view, offset, &block, sizeof block))
            return errno ? refuse_read(path, strerror(errno), error) : GTALLY_OK;
        /* No block is that short. Zeros are what a crash of the machine leaves. */
        if (block.body_bytes < sizeof block.subject ||
            block.body_bytes > capture->bytes - offset - BLOCK_HEADER_BYTES)
            break;
        if (!count_block(self, offset, &block))
            return GTALLY_FAIL_MEMORY(error);
        offset += BLOCK_HEADER_BYTES + block.body_bytes;
    }
    return GTALLY_OK;
}

gtally_status gtally_capture_file_read(const char *path, gtally_capture_file *capture,
                                       gtally_error *error)
{
    *capture = (gtally_capture_file){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return refuse_read(path, strerror(errno), error);
    struct stat facts;
    gtally_status status;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode)) {
        capture->bytes = (uint64_t)facts.st_size;
        status = read_blocks(&(block_reader){.view.file = file, .capture = capture}, path, error);
    } else {
        status = refuse_read(path, "a capture must be a regular file", error);
    }
    close(file);
    return status;
}

/* The replayer is given the capture's real path, and looks beside that. */
static gtally_status check_asset_file(const gtally_capture_file *capture, const char *path,
                                      gtally_error *error)
{
    char real_path[PATH_MAX], asset_path[PATH_MAX + NAME_MAX + 1];
    if (!realpath(path, real_path))
        return refuse_read(path, strerror(errno), error);
    snprintf(asset_path, sizeof asset_path, "%s/%s", dirname(real_path), capture->asset_name);
    gtally_capture_file assets;
    const bool is_read = gtally_capture_file_read(asset_path, &assets, NULL) == GTALLY_OK;
    const bool is_whole =
        assets.whole_bytes == assets.bytes && assets.bytes >= capture->asset_bytes;
    gtally_capture_file_release(&assets);
    if (is_read && is_whole)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "%s keeps its resources in %s, which is %s: put that file beside it, or use "
                       "'gputally capture', which writes one file, as --remote needs",
                       path, capture->asset_name, is_read ? "cut short" : "missing or unreadable");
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
    return capture->asset_name[0] ? check_asset_file(capture, path, error) : GTALLY_OK;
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
    free(capture->frame_ends.items);
    free(capture->polls.items);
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
