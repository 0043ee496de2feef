#include "inspect/picture.h"

#include <ctype.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA,
    EXPONENT,
    UNUSED,
    CHANNEL_KINDS,
    EXPONENT_BITS = 5,
    EXPONENT_BIAS = 15
};

enum { MOST_PIXEL_BYTES = (ALPHA + 1) * sizeof(uint16_t) };

typedef struct channel {
    uint32_t first_bit, bits; /* from the texel's least significant; 0 bits: absent */
} channel;

typedef struct texel_layout {
    channel channels[CHANNEL_KINDS];
    bool is_float, is_signed, is_normalised;
    uint32_t widest;
} texel_layout;

/* A format's name lists its channels: from the first byte on, or if it is packed from the top bit
 * down. Depth and stencil are shown as red is. */
static bool read_name(const gtally_format_info *format, texel_layout *layout)
{
    static const char letters[] = "RGBAEXDS";
    const char *name = format->name;
    const bool is_packed = strstr(name, "_PACK");
    *layout = (texel_layout){.is_float = strstr(name, "FLOAT"),
                             .is_signed = strstr(name, "_SNORM") || strstr(name, "_SINT") ||
                                          strstr(name, "_SSCALED") || strstr(name, "_SFLOAT"),
                             .is_normalised = strstr(name, "NORM")};
    if (format->block_width != 1 || (!is_packed && strstr(name, "PACK")) ||
        strstr(name, "FPENCODING") || strstr(name, "FIXED"))
        return false;
    uint32_t used = 0;
    for (char *end; *name && strchr(letters, *name) && isdigit((unsigned char)name[1]);
         name = end + (*end == '_')) {
        const uint32_t bits = (uint32_t)strtoul(name + 1, &end, 10);
        const size_t kind = (size_t)(strchr(letters, *name) - letters);
        layout->channels[kind < CHANNEL_KINDS ? kind : RED] =
            (channel){is_packed ? format->block_bytes * 8 - used - bits : used, bits};
        layout->widest = bits > layout->widest ? bits : layout->widest;
        used += bits;
    }
    return used == format->block_bytes * 8 &&
           (layout->is_float || layout->is_normalised || layout->widest <= 16);
}

bool gtally_picture_suits(const gtally_format_info *format)
{
    texel_layout layout;
    return read_name(format, &layout);
}

static uint64_t bits_of(const unsigned char *texel, channel part)
{
    uint64_t bits = 0;
    const uint32_t shift = part.first_bit % 8;
    for (uint32_t i = 0; i * 8 < shift + part.bits; i++)
        bits |= (uint64_t)texel[part.first_bit / 8 + i] << (i * 8);
    return part.bits == 64 ? bits : bits >> shift & ((UINT64_C(1) << part.bits) - 1);
}

static double float_of(const texel_layout *layout, const unsigned char *texel, channel part)
{
    const union {
        uint64_t bits;
        double wide;
    } whole = {bits_of(texel, part)};
    const union {
        uint32_t bits;
        float single;
    } low = {(uint32_t)whole.bits};
    if (part.bits >= 32)
        return part.bits == 64 ? whole.wide : low.single;
    if (layout->channels[EXPONENT].bits)
        return ldexp(low.bits, (int)bits_of(texel, layout->channels[EXPONENT]) - EXPONENT_BIAS -
                                   (int)part.bits);
    /* 16, 11 or 10 bits. All that is negative will be black. */
    const int fraction_bits = (int)part.bits - EXPONENT_BITS - layout->is_signed;
    const uint32_t exponent = low.bits >> fraction_bits,
                   fraction = low.bits & ((1U << fraction_bits) - 1);
    if (exponent >> EXPONENT_BITS)
        return 0;
    return ldexp(fraction + (exponent ? 1U << fraction_bits : 0),
                 (exponent ? (int)exponent : 1) - EXPONENT_BIAS - fraction_bits);
}

/* From 0 to 1. */
static double level_of(const texel_layout *layout, const unsigned char *texel, channel part)
{
    if (!part.bits)
        return 0;
    if (layout->is_float)
        return fmin(fmax(float_of(layout, texel, part), 0), 1);
    const uint64_t sign = layout->is_signed ? UINT64_C(1) << (part.bits - 1) : 0;
    return (double)(bits_of(texel, part) ^ sign) / (double)((UINT64_C(1) << part.bits) - 1);
}

static void fill_row(const texel_layout *layout, const gtally_surface *surface,
                     const unsigned char *texels, uint32_t channel_count, png_byte *row)
{
    const bool is_wide = layout->widest > 8;
    for (uint32_t x = 0; x < surface->size.width; x++, texels += surface->format->block_bytes) {
        for (uint32_t c = 0; c < channel_count; c++) {
            const long level = lround(level_of(layout, texels, layout->channels[c]) *
                                      (is_wide ? UINT16_MAX : UINT8_MAX));
            if (is_wide)
                *row++ = (png_byte)(level >> 8);
            *row++ = (png_byte)level;
        }
    }
}

static void give_up(png_struct *png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool encode(png_struct *png, png_info *info, const gtally_surface *surface,
                   const unsigned char *texels, png_byte *row)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    texel_layout layout;
    read_name(surface->format, &layout);
    const int type = layout.channels[ALPHA].bits   ? PNG_COLOR_TYPE_RGBA
                     : layout.channels[GREEN].bits ? PNG_COLOR_TYPE_RGB
                                                   : PNG_COLOR_TYPE_GRAY;
    const uint32_t height = surface->size.height * surface->size.depth;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, surface->size.width, height, layout.widest > 8 ? 16 : 8, type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (uint32_t y = 0; y < height; y++) {
        fill_row(&layout, surface, texels + y * (surface->bytes / height),
                 png_get_channels(png, info), row);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    return true;
}

bool gtally_picture_write(const gtally_surface *surface, const void *texels, FILE *file)
{
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_info *info = png_create_info_struct(png);
    png_byte *row = calloc(surface->size.width, MOST_PIXEL_BYTES);
    png_init_io(png, file);
    const bool is_written = info && row && encode(png, info, surface, texels, row);
    png_destroy_write_struct(&png, &info);
    free(row);
    return is_written;
}
