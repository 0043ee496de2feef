/* Texels as a PNG. Values are written as they are stored, with no change of gamma: 0 to 1 for
 * floats, which are clamped, and the whole range for other types. A volume's slices are stacked. */
#ifndef GTALLY_INSPECT_PICTURE_H
#define GTALLY_INSPECT_PICTURE_H

#include "inspect/formats.h"

#include <stdbool.h>
#include <stdio.h>

/* All but compressed and subsampled formats, and those with integers over 16 bits. */
bool gtally_picture_suits(const gtally_format_info *format);

/* False, with errno set, if it cannot be written. */
bool gtally_picture_write(const gtally_surface *surface, const void *texels, FILE *file);

#endif
