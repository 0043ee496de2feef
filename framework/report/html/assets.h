/* The files under page/, which embed.cmake turns into C. */
#ifndef GTALLY_REPORT_HTML_ASSETS_H
#define GTALLY_REPORT_HTML_ASSETS_H

#include <stddef.h>

typedef struct gtally_page_asset {
    const char *path; /* from page/ */
    const unsigned char *bytes;
    size_t size;
} gtally_page_asset;

/* Ends with a NULL path. */
extern const gtally_page_asset gtally_page_assets[];

#endif
