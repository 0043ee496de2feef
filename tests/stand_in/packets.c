#include "stand_in/packets.h"

#include "stand_in/log.h"
#include "stand_in/memory.h"
#include "stand_in/shaders.h"
#include "stand_in/spm.h"

#include <inttypes.h>

enum { MAX_RINGS = 8, MAX_CHAINS = 1 << 20 };
enum { SH_REGISTERS = 0xb000, USER_REGISTERS = 0x30000 };
enum { PREDICATED = 1 << 0, RESETS_FILTER = 1 << 2 };

#define PADDING 0xffff1000U

/* The place in one buffer, and the packet that was just taken from it. */
typedef struct processor {
    gpu_queue *queue;
    uint32_t depth; /* 0 in a submitted buffer, 1 in one that it called */
    uint32_t chains;
    uint64_t address;
    uint32_t words_left;
    uint32_t header;
    const uint32_t *body;
    uint32_t length; /* of the body */
} processor;

static bool skips_predicated;

static void run_buffer(processor self);

static void skip_words(processor *self, uint32_t words)
{
    if (words > self->words_left)
        log_fault("the packet %08x runs past the end of its buffer", self->header);
    self->address += words * sizeof(uint32_t);
    self->words_left -= words;
}

static void indirect_buffer(processor *self)
{
    enum { CHAIN = 1 << 20 };
    processor next = {self->queue, self->depth, self->chains + 1, join_words(self->body),
                      .words_left = self->body[2] & (CHAIN - 1)};
    if (self->body[2] & CHAIN) {
        log_step("chain");
        if (next.chains == MAX_CHAINS)
            log_fault("hang: the buffers chain in a circle");
        *self = next;
        return;
    }
    if (self->queue->is_compute || next.depth++)
        log_fault("only the graphics queue can call a buffer, and only one level deep");
    log_step("call");
    run_buffer(next);
    log_step("return");
}

static void conditional_execute(processor *self)
{
    if (!memory_read(join_words(self->body), 4))
        skip_words(self, self->body[self->length - 1] & 0x3fff);
}

static void set_predication(processor *self)
{
    enum { BOOL64 = 3, BOOL32 = 4, RUNS_IF_SET = 1 << 8 };
    const uint32_t operation = self->body[0] >> 16 & 7;
    skips_predicated = false;
    if (operation == BOOL64 || operation == BOOL32)
        skips_predicated = !memory_read(join_words(self->body + 1), operation == BOOL64 ? 8 : 4) ==
                           !!(self->body[0] & RUNS_IF_SET);
}

static void set_register(const processor *self, uint32_t base, uint32_t offset, uint32_t value)
{
    registers_write(self->queue, base + 4 * (offset & 0xffff), value,
                    base == USER_REGISTERS && self->header & RESETS_FILTER);
}

static void set_run(const processor *self, uint32_t base)
{
    for (uint32_t i = 1; i < self->length; i++)
        set_register(self, base, self->body[0] + i - 1, self->body[i]);
}

static void set_pairs(const processor *self, uint32_t base)
{
    for (uint32_t i = 0; i + 1 < self->length; i += 2)
        set_register(self, base, self->body[i], self->body[i + 1]);
}

static void set_shader_run(processor *self)
{
    set_run(self, SH_REGISTERS);
}

static void set_user_run(processor *self)
{
    set_run(self, USER_REGISTERS);
}

static void set_shader_pairs(processor *self)
{
    set_pairs(self, SH_REGISTERS);
}

static void set_user_pairs(processor *self)
{
    set_pairs(self, USER_REGISTERS);
}

static void set_packed_shader_pairs(processor *self)
{
    for (uint32_t i = 1; i + 2 < self->length; i += 3) {
        set_register(self, SH_REGISTERS, self->body[i], self->body[i + 1]);
        set_register(self, SH_REGISTERS, self->body[i] >> 16, self->body[i + 2]);
    }
}

/* The places that WRITE_DATA and COPY_DATA can name. */
enum { REGISTER, MEMORY_SYNC, L2, GDS, PERFCOUNTER, MEMORY_OR_IMMEDIATE, CLOCK = 9 };

static void write_data(processor *self)
{
    enum { ONE_ADDRESS = 1 << 16 };
    const uint32_t *body = self->body, place = body[0] >> 8 & 15;
    for (uint32_t i = 3; i < self->length; i++) {
        const uint32_t offset = body[0] & ONE_ADDRESS ? 0 : 4 * (i - 3);
        if (place == REGISTER)
            registers_write(self->queue, 4 * body[1] + offset, body[i], false);
        else if (place != GDS)
            memory_write(join_words(body + 1) + offset, body[i], 4);
    }
}

static void copy_data(processor *self)
{
    const uint32_t *body = self->body, from = body[0] & 15, to = body[0] >> 8 & 15;
    const size_t bytes = body[0] >> 16 & 1 ? 8 : 4;
    uint64_t value = 0;
    if (from == REGISTER || from == PERFCOUNTER)
        value = registers_read(4 * body[1], bytes == 8);
    else if (from == MEMORY_SYNC || from == L2)
        value = memory_read(join_words(body + 1), bytes);
    else if (from == MEMORY_OR_IMMEDIATE)
        value = join_words(body + 1);
    else if (from == CLOCK)
        value = work_ticks();
    if (to == REGISTER || to == PERFCOUNTER)
        registers_write(self->queue, 4 * body[3], (uint32_t)value, false);
    else if (to != GDS)
        memory_write(join_words(body + 3), value, bytes);
}

static void dma_data(processor *self)
{
    enum { ADDRESS = 0, DATA = 2, THROUGH_L2 = 3 };
    const uint32_t *body = self->body, to = body[0] >> 20 & 3, from = body[0] >> 29 & 3;
    const uint32_t bytes = body[5] & 0x3ffffff;
    if ((to != ADDRESS && to != THROUGH_L2) || !bytes)
        return;
    if (from == ADDRESS || from == THROUGH_L2) {
        memory_copy(join_words(body + 3), join_words(body + 1), bytes);
    } else if (from == DATA) {
        uint32_t *words = memory_at(join_words(body + 3), bytes);
        for (uint32_t i = 0; i < bytes / 4; i++)
            words[i] = body[1];
    }
}

static void release_memory(processor *self)
{
    enum { WORD = 1, TWO_WORDS, TIMESTAMP };
    const uint32_t *body = self->body, kind = body[1] >> 29;
    log_step("release");
    if (kind >= WORD && kind <= TIMESTAMP)
        memory_write(join_words(body + 2), kind == TIMESTAMP ? work_ticks() : join_words(body + 4),
                     kind == WORD ? 4 : 8);
}

/* Each render backend marks its count of samples as written. */
static void count_no_samples(processor *self)
{
    const uint64_t first = join_words(self->body + self->length - 2);
    for (uint64_t i = 0; i < chip.render_backends; i++)
        memory_write(first + 16 * i, UINT64_C(1) << 63, 8);
}

static void write_event(processor *self)
{
    enum { ZPASS_DONE = 0x15, PIXEL_PIPE_STAT_DUMP = 0x39 };
    const uint32_t event = self->body[0] & 63;
    registers_take_event(event);
    if ((event == ZPASS_DONE || event == PIXEL_PIPE_STAT_DUMP) && self->length == 3)
        count_no_samples(self);
}

/* Earlier work has all finished, so what does not hold now never will. Registers are taken to have
 * the value that is waited for. */
static void wait_for_value(processor *self)
{
    enum { IN_MEMORY = 1 };
    const uint32_t *body = self->body;
    log_step("wait");
    if ((body[0] >> 4 & 3) != IN_MEMORY)
        return;
    const uint64_t address = join_words(body + 1);
    const uint32_t value = (uint32_t)memory_read(address, 4) & body[4], wanted = body[3];
    enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };
    static const int ends[8] = {BELOW | EQUAL | ABOVE, BELOW,         BELOW | EQUAL, EQUAL,
                                BELOW | ABOVE,         EQUAL | ABOVE, ABOVE};
    const int outcome = value == wanted ? EQUAL : value < wanted ? BELOW : ABOVE;
    if (!(ends[body[0] & 7] & outcome))
        log_fault("hang: the queue waits at %#" PRIx64 " for %#x, and finds %#x", address, wanted,
                  value);
}

static void run_work(const processor *self, bool is_draw, uint64_t size)
{
    const gpu_work work = work_describe(is_draw, size);
    log_step("%s %" PRIu64, is_draw ? "draw" : "dispatch", size);
    if (!is_draw)
        shaders_log_dispatch(size);
    registers_count(self->queue, &work);
    spm_stream(self->queue, &work);
    work_spend(&work);
}

static void dispatch(processor *self)
{
    run_work(self, false, (uint64_t)self->body[0] * self->body[1] * self->body[2]);
}

static void dispatch_indirect(processor *self)
{
    run_work(self, false, 1);
}

static void draw(processor *self)
{
    run_work(self, true, self->body[0]);
}

static void draw_indexed(processor *self)
{
    run_work(self, true, self->body[3]);
}

static void draw_otherwise(processor *self)
{
    run_work(self, true, 1);
}

enum { PERF_COUNTER_WINDOW = 0x3d, PFP_SYNC_ME = 0x42, ACQUIRE_MEM = 0x58 };

static void log_kind(processor *self)
{
    static const char *const names[] = {
        [PERF_COUNTER_WINDOW] = "window", [PFP_SYNC_ME] = "sync", [ACQUIRE_MEM] = "acquire"};
    log_step("%s", names[self->header >> 8 & 0xff]);
}

/* Other packets set state that no counter depends on. */
static const struct packet_kind {
    uint32_t least_length;
    void (*run)(processor *self);
} kinds[256] = {
    [0x15] = {4, dispatch},
    [0x16] = {2, dispatch_indirect},
    [0x20] = {3, set_predication},
    [0x22] = {4, conditional_execute},
    [0x24] = {4, draw_otherwise}, /* DRAW_INDIRECT */
    [0x25] = {4, draw_otherwise}, /* DRAW_INDEX_INDIRECT */
    [0x27] = {5, draw_indexed},
    [0x2c] = {9, draw_otherwise}, /* DRAW_INDIRECT_MULTI */
    [0x2d] = {2, draw},
    [0x37] = {4, write_data},
    [0x38] = {9, draw_otherwise}, /* DRAW_INDEX_INDIRECT_MULTI */
    [0x3c] = {6, wait_for_value},
    [PERF_COUNTER_WINDOW] = {1, log_kind},
    [0x3f] = {3, indirect_buffer},
    [0x40] = {5, copy_data},
    [PFP_SYNC_ME] = {1, log_kind},
    [0x46] = {1, write_event},
    [0x49] = {6, release_memory},
    [0x4e] = {4, draw_otherwise}, /* DISPATCH_MESH_DIRECT */
    [0x50] = {6, dma_data},
    [ACQUIRE_MEM] = {1, log_kind},
    [0x76] = {2, set_shader_run},
    [0x79] = {2, set_user_run},
    [0x7a] = {2, set_user_run}, /* with an index */
    [0xa7] = {4, dispatch},     /* interleaved */
    [0xa8] = {2, dispatch_indirect},
    [0xb1] = {2, count_no_samples},
    [0xba] = {2, set_shader_pairs},
    [0xbb] = {4, set_packed_shader_pairs},
    [0xbd] = {4, set_packed_shader_pairs},
    [0xbe] = {2, set_user_pairs},
};

static void run_buffer(processor self)
{
    while (self.words_left) {
        self.header = (uint32_t)memory_read(self.address, 4);
        if (self.header == PADDING || self.header >> 30 == 2) {
            skip_words(&self, 1);
            continue;
        }
        const struct packet_kind *kind = &kinds[self.header >> 8 & 0xff];
        self.length = (self.header >> 16 & 0x3fff) + 1;
        if (self.header >> 30 != 3 || self.length < kind->least_length)
            log_fault("%08x at %#" PRIx64 " is no packet", self.header, self.address);
        self.body = memory_at(self.address + 4, self.length * sizeof(uint32_t));
        skip_words(&self, 1 + self.length);
        if (self.header & PREDICATED && skips_predicated && !self.queue->is_compute)
            continue;
        if (kind->run)
            kind->run(&self);
    }
}

void packets_run(bool is_compute, uint32_t ring, uint64_t address, uint32_t words)
{
    static gpu_queue queues[2][MAX_RINGS];
    gpu_queue *queue = &queues[is_compute][ring % MAX_RINGS];
    queue->is_compute = is_compute;
    run_buffer((processor){.queue = queue, .address = address, .words_left = words});
}
