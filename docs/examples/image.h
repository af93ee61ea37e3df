/* Reads PNG and JPEG files with the unchanged libraries, whose error callbacks throw. */
#ifndef IMAGE_H
#define IMAGE_H

#include <stddef.h>
#include <stdio.h>
#include <zcx.h>

zcx_exception(image_error, zcx_runtime_error);

enum { IMAGE_CHANNELS = 3 };

/* Rows from the top, with a byte each of red, green and blue. The caller frees the pixels. */
typedef struct {
    size_t width;
    size_t height;
    unsigned char *pixels;
} Image;

/* Each throws image_error, and has then released all that it took. */
Image image_new(size_t width, size_t height);
Image image_read(FILE *file);
Image image_read_png(FILE *file);
Image image_read_jpeg(FILE *file);

static inline unsigned char *image_row(const Image *image, size_t row)
{
    return image->pixels + row * image->width * IMAGE_CHANNELS;
}

#endif
