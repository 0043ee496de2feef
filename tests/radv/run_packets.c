/* run-packets gfx|compute: submits the PM4 on stdin through libdrm, for the stand-in GPU's own
 * tests. Never run it on a card.
 *
 * The words go to one buffer, and its first 16 are submitted. Each is hexadecimal; @N gives the two
 * words of the address of word N, and :N goes on at word N. Afterwards it prints the sum of the
 * 64-bit numbers in the buffer's second half. */
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 0x8000, BYTES = 4 * WORDS, SUBMITTED = 16 };

#define PADDING 0xffff1000U
#define ADDRESS UINT64_C(0x200000000)

static void read_words(uint32_t *words)
{
    for (size_t i = 0; i < WORDS; i++)
        words[i] = i < WORDS / 2 ? PADDING : 0;
    char text[32];
    for (size_t next = 0; next + 1 < WORDS && scanf("%31s", text) == 1;) {
        const uint32_t number = (uint32_t)strtoul(text + strspn(text, "@:"), NULL, 16);
        if (*text == ':') {
            next = number;
        } else if (*text == '@') {
            words[next++] = 4 * number;
            words[next++] = ADDRESS >> 32;
        } else {
            words[next++] = number;
        }
    }
}

int main(int argc, char **argv)
{
    uint32_t version;
    amdgpu_device_handle device;
    amdgpu_context_handle context;
    amdgpu_bo_handle buffer;
    void *mapped;
    struct amdgpu_bo_alloc_request size = {BYTES, .preferred_heap = AMDGPU_GEM_DOMAIN_GTT};
    if (argc != 2 || !getenv("AMDGPU_GPU_ID") ||
        amdgpu_device_initialize(open("/dev/dri/renderD128", O_RDWR), &version, &version,
                                 &device) ||
        amdgpu_cs_ctx_create(device, &context) || amdgpu_bo_alloc(device, &size, &buffer) ||
        amdgpu_bo_va_op(buffer, 0, BYTES, ADDRESS, 0, AMDGPU_VA_OP_MAP) ||
        amdgpu_bo_cpu_map(buffer, &mapped))
        return EXIT_FAILURE;
    read_words(mapped);
    struct drm_amdgpu_cs_chunk_ib commands = {
        .va_start = ADDRESS,
        .ib_bytes = 4 * SUBMITTED,
        .ip_type = strcmp(argv[1], "gfx") == 0 ? AMDGPU_HW_IP_GFX : AMDGPU_HW_IP_COMPUTE};
    struct drm_amdgpu_cs_chunk chunk = {AMDGPU_CHUNK_ID_IB, sizeof commands / 4,
                                        (uintptr_t)&commands};
    if (amdgpu_cs_submit_raw2(device, context, 0, 1, &chunk, NULL))
        return EXIT_FAILURE;
    uint64_t sum = 0;
    for (size_t i = WORDS / 4; i < WORDS / 2; i++)
        sum += ((const uint64_t *)mapped)[i];
    printf("%" PRIu64 "\n", sum);
    return EXIT_SUCCESS;
}
