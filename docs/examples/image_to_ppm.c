/* Converts PNG and JPEG files to PPM on standard output, and goes on after a bad one.
 *
 *     zcx-cc image_to_ppm.c image.c png_reader.c jpeg_reader.c -lpng -ljpeg -o image_to_ppm
 *     ./image_to_ppm photo.jpg > photo.ppm
 */
#include <stdbool.h>
#include <stdlib.h>

#include "image.h"

static bool convert_file(const char *path)
{
    zcx_on_exception(image_error, e) {
        fprintf(stderr, "%s: %s\n", path, zcx_message(e));
        return false;
    }
    FILE *file = fopen(path, "rb");
    if (!file)
        zcx_throwf(image_error, "cannot open it");
    zcx_defer
        fclose(file);
    Image image = image_read(file);
    printf("P6\n%zu %zu\n255\n", image.width, image.height);
    fwrite(image.pixels, IMAGE_CHANNELS, image.width * image.height, stdout);
    free(image.pixels);
    return true;
}

int main(int count, char **paths)
{
    int status = EXIT_SUCCESS;
    for (int i = 1; i < count; i++)
        if (!convert_file(paths[i]))
            status = EXIT_FAILURE;
    return fflush(stdout) != 0 || ferror(stdout) ? EXIT_FAILURE : status;
}
