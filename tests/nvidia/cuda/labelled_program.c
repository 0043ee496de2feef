/* A program for the stand-in driver that labels its kernels with NVIDIA's own NVTX. Each kernel is
 * named after where it stands. */
#include "nvidia/stand_in/work.h"

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

static void launch(const char *name)
{
    stand_in_call("cuLaunchKernel", &(stand_in_work){name, 1, 32, 16, .duration_ns = 1000}, 1);
}

static void *launch_as(void *name)
{
    prctl(PR_SET_NAME, name);
    launch(name);
    return NULL;
}

static void *label_nothing(void *name)
{
    nvtxRangePushA(name);
    nvtxRangePop();
    return NULL;
}

static void *end_range(void *id)
{
    nvtxRangeEnd(*(nvtxRangeId_t *)id);
    return NULL;
}

static void in_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, function, argument);
    pthread_join(thread, NULL);
}

static void use_domain(void)
{
    nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
    const nvtxEventAttributes_t registered = {
        NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE, .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
        .message.registered = nvtxDomainRegisterStringA(domain, "registered")};
    nvtxDomainRangePushEx(domain, &registered);
    nvtxRangePop();
    launch("after_pop_of_other_domain");
    nvtxDomainRangePop(domain);
}

static void overlap_ranges(void)
{
    nvtxRangeId_t first = nvtxRangeStartA("first");
    const nvtxRangeId_t second = nvtxRangeStartA("second");
    launch("in_both");
    in_thread(end_range, &first);
    const nvtxRangeId_t third = nvtxRangeStartA("third");
    launch("in_third");
    nvtxRangeEnd(second);
    nvtxRangeEnd(third);
}

int main(void)
{
    printf("%d\n", nvtxRangePushA("outer"));
    stand_in_start();
    launch("in_outer");
    nvtxRangePushW(L"größe ≥ 🙂");
    launch("in_wide");
    nvtxRangePop();
    in_thread(label_nothing, "pinning");
    in_thread(launch_as, "pt_autograd_0");
    in_thread(launch_as, "loader");
    nvtxRangePop();
    nvtxRangePop();
    use_domain();
    overlap_ranges();
    for (int i = 0; i < 3; i++) {
        nvtxRangePushA("step");
        launch("in_step");
        nvtxRangePop();
        nvtxMarkA("gputally.frame");
    }
    launch("outside");
    return 0;
}
