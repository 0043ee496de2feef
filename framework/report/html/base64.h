/* Bytes as text that is safe anywhere in a page. */
#ifndef GTALLY_REPORT_HTML_BASE64_H
#define GTALLY_REPORT_HTML_BASE64_H

#include <stdbool.h>
#include <stdio.h>

void gtally_put_base64(FILE *out, const unsigned char *bytes, size_t size);

/* The same of their zlib stream. False when memory runs out. */
bool gtally_put_deflated(FILE *out, const void *bytes, size_t size);

#endif
