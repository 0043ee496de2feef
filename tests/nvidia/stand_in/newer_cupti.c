/* Like CUPTI 13.2, it crashes without a driver that suits it. */
#include <stdlib.h>

void cuptiProfilerHostGetSinglePassSets(void);
void cuptiProfilerHostInitialize(void);

void cuptiProfilerHostGetSinglePassSets(void)
{
    abort();
}

void cuptiProfilerHostInitialize(void)
{
    abort();
}
