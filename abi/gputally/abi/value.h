/* What a value is: a number and how it was got, or the reason why there is none. */
#ifndef GPUTALLY_ABI_VALUE_H
#define GPUTALLY_ABI_VALUE_H

#include <stdint.h>
#include <string.h>

/* Why there is no number. Run files store these codes, and later releases may add more. */
typedef uint32_t gtally_missing;
enum {
    GTALLY_PRESENT = 0,
    GTALLY_MISSING_UNDEFINED = 1, /* a division by zero, an overflow, or the driver's own NaN */
    /* This kind of work cannot move the counter, as a copy runs no vertex shader. It is the one
     * reason that leaves a total complete. */
    GTALLY_MISSING_NOT_APPLICABLE = 2,
    GTALLY_MISSING_UNSUPPORTED = 3, /* not on this adapter, queue or kind of work */
    GTALLY_MISSING_PERMISSION = 4,
    GTALLY_MISSING_CONFLICT = 5,    /* the program's own query, or another user, had the sampler */
    GTALLY_MISSING_REUSED = 6,      /* the work ran again where its queries could not be reset */
    GTALLY_MISSING_SCOPE = 7,       /* the sampler cannot start or stop at this place */
    GTALLY_MISSING_OVERFLOW = 8,    /* a limit on slots or buffered results was reached */
    GTALLY_MISSING_NOT_SAMPLED = 9, /* no pass that collects it covered this work */
    GTALLY_MISSING_UNFINISHED = 10, /* the program or its recording ended before the work did */
    GTALLY_MISSING_DEVICE_LOST = 11,
    GTALLY_MISSING_DRIVER = 12,   /* the driver failed, or delivered no result */
    GTALLY_MISSING_DIVERGED = 13, /* the passes did different work here */
    GTALLY_MISSING_ASLEEP = 14,   /* the GPU is powered down, and reading would wake it */
    GTALLY_MISSING_TOO_SHORT = 15 /* a device-wide sampler cannot tell this work from other work */
};

/* How a number was got. No flag means measured. */
typedef uint32_t gtally_quality;
enum {
    GTALLY_ESTIMATED = 1 << 0,   /* from rotated passes, or a share of a device-wide sample */
    GTALLY_INFLATED = 1 << 1,    /* timed beside a costly sampler */
    GTALLY_UNRELIABLE = 1 << 2,  /* known to be wrong at times on this hardware or driver */
    GTALLY_UNCONFIRMED = 1 << 3, /* by a route that nobody has checked on hardware */
    GTALLY_PARTIAL = 1 << 4      /* missing as a whole: the number covers only the measured part */
};

/* `number` is always finite. It means nothing when `missing` is set, unless GTALLY_PARTIAL is. */
typedef struct gtally_value {
    double number;
    gtally_missing missing;
    gtally_quality quality;
} gtally_value;

/* Raw values travel as plain arrays of double, so that formulas run over them at full speed. A
 * missing one is a quiet NaN with its reason in the low byte. Host programs get gtally_value. */
static inline double gtally_raw_missing(gtally_missing reason)
{
    const uint64_t bits = UINT64_C(0x7ff8000000000000) | (reason & 0xffU);
    double raw;
    memcpy(&raw, &bits, sizeof raw);
    return raw;
}

/* GTALLY_PRESENT for a finite number. */
static inline gtally_missing gtally_raw_reason(double raw)
{
    const uint64_t exponent = UINT64_C(0x7ff0000000000000);
    uint64_t bits;
    memcpy(&bits, &raw, sizeof bits);
    if ((bits & exponent) != exponent)
        return GTALLY_PRESENT;
    return (bits & 0xffU) ? (gtally_missing)(bits & 0xffU)
                          : (gtally_missing)GTALLY_MISSING_UNDEFINED;
}

#endif
