#include "image.h"

#include <stdlib.h>

/* A few damaged bytes can claim any size. */
enum { MAX_PIXELS = 1 << 27 };

Image image_new(size_t width, size_t height)
{
    if (!width || !height || width > MAX_PIXELS / height)
        zcx_throwf(image_error, "cannot hold %zu by %zu pixels", width, height);
    unsigned char *pixels = calloc(width * height, IMAGE_CHANNELS);
    if (!pixels)
        zcx_throwf(image_error, "no memory for %zu by %zu pixels", width, height);
    return (Image){width, height, pixels};
}

/* The first byte tells the formats apart, and each library checks the rest of its signature. */
Image image_read(FILE *file)
{
    switch (ungetc(getc(file), file)) {
    case 0x89:
        return image_read_png(file);
    case 0xff:
        return image_read_jpeg(file);
    default:
        zcx_throwf(image_error, "neither PNG nor JPEG");
    }
}
