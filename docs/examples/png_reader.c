/* libpng without setjmp: its error callback must not return, and a throw does not. */
#include <png.h>
#include <stdlib.h>

#include "image.h"

static void throw_error(png_structp png, png_const_charp message)
{
    (void)png;
    zcx_throwf(image_error, "libpng: %s", message);
}

/* libpng warns of errors that leave the pixels valid, such as a bad colour profile. */
static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

Image image_read_png(FILE *file)
{
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, throw_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    zcx_defer
        png_destroy_read_struct(&png, &info, NULL);
    if (!info)
        zcx_throwf(image_error, "libpng cannot start");

    png_init_io(png, file);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_strip_alpha(png);
    png_set_gray_to_rgb(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    Image image = image_new(png_get_image_width(png, info), png_get_image_height(png, info));
    zcx_errdefer
        free(image.pixels);
    size_t row = 0;
    zcx_on_exception(image_error, e)
        zcx_throwf(image_error, "%s, after %zu rows", zcx_message(e), row);
    for (int pass = 0; pass < passes; pass++)
        for (row = 0; row < image.height; row++)
            png_read_row(png, image_row(&image, row), NULL);
    png_read_end(png, NULL);
    return image;
}
