#include "support/guarded.h"

#include <check.h>
#include <string.h>
#include <sys/mman.h>

enum { ROOM_BYTES = 1 << 20, GUARD_BYTES = 1 << 30 };

void *test_guarded_copy(const void *bytes, size_t length)
{
    static char *room;
    if (!room) {
        room = mmap(NULL, ROOM_BYTES + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        ck_assert(room != MAP_FAILED && mprotect(room, ROOM_BYTES, PROT_READ | PROT_WRITE) == 0);
    }
    return memcpy(room + ROOM_BYTES - length, bytes, length);
}
