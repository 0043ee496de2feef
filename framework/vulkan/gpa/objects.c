#include "vulkan/gpa/objects.h"

#include <stdlib.h>

static gpa_object *objects;

/* Far from any address and any small number. */
static gpa_handle last_handle = (gpa_handle)0x4750 << 48;

void *gpa_object_create(gpa_kind kind, size_t bytes)
{
    gpa_object *object = calloc(1, bytes);
    if (!object)
        return NULL;
    object->kind = kind;
    object->handle = last_handle += sizeof(void *);
    HASH_ADD(hh, objects, handle, sizeof object->handle, object);
    if (GTALLY_HASH_ADDED(object))
        return object;
    free(object);
    return NULL;
}

void gpa_object_destroy(gpa_object *object)
{
    HASH_DEL(objects, object);
    free(object);
}

void *gpa_object_peek(gpa_kind kind, gpa_handle handle)
{
    gpa_object *object;
    HASH_FIND(hh, objects, &handle, sizeof handle, object);
    return object && object->kind == kind ? object : NULL;
}

void *gpa_object_find(gpa_kind kind, gpa_handle handle, gpa_status *status)
{
    static const struct {
        const char *name;
        gpa_status if_unknown;
    } kinds[] = {[GPA_CONTEXT] = {"context", GPA_CONTEXT_NOT_FOUND},
                 [GPA_SESSION] = {"session", GPA_SESSION_NOT_FOUND},
                 [GPA_LIST] = {"command list", GPA_LIST_NOT_FOUND}};
    *status = gpa_check_initialized();
    if (*status != GPA_OK)
        return NULL;
    void *object = gpa_object_peek(kind, handle);
    if (!handle)
        *status = GPA_FAIL(GPA_NULL_POINTER, "the %s is null", kinds[kind].name);
    else if (!object)
        *status = GPA_FAIL(kinds[kind].if_unknown, "the handle is not that of a %s, or it is gone",
                           kinds[kind].name);
    return object;
}
