#include "stand_in/sync_objects.h"

#include "stand_in/kernel.h"
#include "stand_in/log.h"

#include <drm.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>

enum { NS_PER_S = 1000000000 };

typedef struct sync_object {
    bool is_signalled;
    uint64_t point;
} sync_object;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static sync_object *objects; /* handles count from 1, and are not used again */
static uint32_t count, capacity;

static sync_object *find(uint32_t handle)
{
    if (handle == 0 || handle > count)
        log_fault("there is no sync object %u", handle);
    return &objects[handle - 1];
}

static void signal_point(uint32_t handle, uint64_t point)
{
    sync_object *object = find(handle);
    *object = (sync_object){true, MAX(object->point, point)};
    pthread_cond_broadcast(&changed);
}

void sync_objects_signal(uint32_t handle, uint64_t point)
{
    pthread_mutex_lock(&lock);
    signal_point(handle, point);
    pthread_mutex_unlock(&lock);
}

static int create(void *argument)
{
    struct drm_syncobj_create *call = argument;
    if (count == capacity) {
        capacity = 2 * capacity + 64;
        objects = allocated(reallocarray(objects, capacity, sizeof *objects));
    }
    objects[count] = (sync_object){call->flags & DRM_SYNCOBJ_CREATE_SIGNALED, 0};
    call->handle = ++count;
    return 0;
}

static int destroy(void *argument)
{
    *find(((struct drm_syncobj_destroy *)argument)->handle) = (sync_object){0};
    return 0;
}

static bool is_over(struct drm_syncobj_timeline_wait *call)
{
    const uint32_t *handles = user_pointer(call->handles);
    const uint64_t *points = user_pointer(call->points);
    uint32_t reached = 0;
    for (uint32_t i = 0; i < call->count_handles; i++) {
        const sync_object *object = find(handles[i]);
        if (object->is_signalled && (!points || object->point >= points[i]) && reached++ == 0)
            call->first_signaled = i;
    }
    return reached == call->count_handles ||
           (reached && !(call->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL));
}

static int wait_for_points(void *argument)
{
    struct drm_syncobj_timeline_wait *call = argument;
    const struct timespec deadline = {call->timeout_nsec / NS_PER_S, call->timeout_nsec % NS_PER_S};
    if (call->timeout_nsec && !is_over(call))
        log_step("blocked");
    while (!is_over(call)) {
        if (pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) != 0)
            return ETIME;
    }
    return 0;
}

static int wait_for_objects(void *argument)
{
    struct drm_syncobj_wait *call = argument;
    struct drm_syncobj_timeline_wait whole = {.handles = call->handles,
                                              .timeout_nsec = call->timeout_nsec,
                                              .count_handles = call->count_handles,
                                              .flags = call->flags};
    const int cause = wait_for_points(&whole);
    call->first_signaled = whole.first_signaled;
    return cause;
}

static int reset(void *argument)
{
    const struct drm_syncobj_array *call = argument;
    for (uint32_t i = 0; i < call->count_handles; i++)
        *find(((uint32_t *)user_pointer(call->handles))[i]) = (sync_object){0};
    return 0;
}

static int signal_objects(void *argument)
{
    const struct drm_syncobj_array *call = argument;
    for (uint32_t i = 0; i < call->count_handles; i++)
        signal_point(((uint32_t *)user_pointer(call->handles))[i], 0);
    return 0;
}

static int signal_points(void *argument)
{
    const struct drm_syncobj_timeline_array *call = argument;
    const uint32_t *handles = user_pointer(call->handles);
    const uint64_t *points = user_pointer(call->points);
    for (uint32_t i = 0; i < call->count_handles; i++)
        signal_point(handles[i], points[i]);
    return 0;
}

static int query_points(void *argument)
{
    const struct drm_syncobj_timeline_array *call = argument;
    const uint32_t *handles = user_pointer(call->handles);
    uint64_t *points = user_pointer(call->points);
    for (uint32_t i = 0; i < call->count_handles; i++)
        points[i] = find(handles[i])->point;
    return 0;
}

static int transfer(void *argument)
{
    const struct drm_syncobj_transfer *call = argument;
    signal_point(call->dst_handle, call->dst_point);
    return 0;
}

/* A sync file stands for submitted work, which here is finished work. */
static int export_file(void *argument)
{
    struct drm_syncobj_handle *call = argument;
    if (!(call->flags & DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE))
        return EOPNOTSUPP;
    call->fd = eventfd(1, EFD_CLOEXEC);
    return call->fd < 0 ? errno : 0;
}

static int import_file(void *argument)
{
    const struct drm_syncobj_handle *call = argument;
    if (!(call->flags & DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE))
        return EOPNOTSUPP;
    signal_point(call->handle, 0);
    return 0;
}

/* Each gives 0 or an errno. */
static int (*const handlers[_IOC_NRMASK + 1])(void *argument) = {
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE)] = create,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_DESTROY)] = destroy,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT)] = wait_for_objects,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT)] = wait_for_points,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_RESET)] = reset,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_SIGNAL)] = signal_objects,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL)] = signal_points,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_QUERY)] = query_points,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_TRANSFER)] = transfer,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD)] = export_file,
    [_IOC_NR(DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE)] = import_file,
};

bool sync_objects_answer(unsigned long request, void *argument, int *result)
{
    if (!handlers[_IOC_NR(request)])
        return false;
    pthread_mutex_lock(&lock);
    const int cause = handlers[_IOC_NR(request)](argument);
    pthread_mutex_unlock(&lock);
    if (cause)
        errno = cause;
    *result = cause ? -1 : 0;
    return true;
}
