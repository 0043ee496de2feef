/* For headers that compile only if a plugin's own declarations agree with Khronos's. */
#ifndef TESTS_AMD_SAME_LAYOUT_H
#define TESTS_AMD_SAME_LAYOUT_H

#include <stddef.h>

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours);

#define MEMBER(member) \
    SAME(offsetof(ours, member), offsetof(theirs, member)) \
    SAME(sizeof(((ours *)0)->member), sizeof(((theirs *)0)->member))

#define STRUCT(our_type, their_type, members) \
    void check_##our_type(void) \
    { \
        typedef our_type ours; \
        typedef their_type theirs; \
        SAME(sizeof(ours), sizeof(theirs)) members \
    }

#endif
