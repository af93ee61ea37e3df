/* libjpeg without setjmp: its error_exit must not return, and a throw does not. */
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "image.h"

static void throw_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    zcx_throwf(image_error, "libjpeg: %s", message);
}

/* For truncated or corrupt data libjpeg only warns, at level -1, and makes up the missing pixels.
 */
static void throw_warning(j_common_ptr jpeg, int level)
{
    if (level < 0)
        throw_error(jpeg);
}

Image image_read_jpeg(FILE *file)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.error_exit = throw_error;
    errors.emit_message = throw_warning;
    /* Creating can fail halfway, and destroying a zeroed structure does nothing. */
    zcx_defer
        jpeg_destroy_decompress(&jpeg);
    jpeg_create_decompress(&jpeg);

    jpeg_stdio_src(&jpeg, file);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.out_color_space = JCS_RGB;

    Image image = image_new(jpeg.image_width, jpeg.image_height);
    zcx_errdefer
        free(image.pixels);
    jpeg_start_decompress(&jpeg);
    zcx_on_exception(image_error, e)
        zcx_throwf(image_error, "%s, after %u rows", zcx_message(e), jpeg.output_scanline);
    while (jpeg.output_scanline < jpeg.output_height)
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){image_row(&image, jpeg.output_scanline)}, 1);
    jpeg_finish_decompress(&jpeg);
    return image;
}
