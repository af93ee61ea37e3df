/* Reads an image truncated at every length, then with each byte corrupted in turn.
 * Prints how often each kind of corruption threw. The sanitizers look for leaks. */
#include <stdlib.h>

#include "docs/examples/image.h"

static bool is_rejected(unsigned char *bytes, size_t size)
{
    FILE *file = fmemopen(bytes, size, "rb");
    zcx_defer
        fclose(file);
    zcx_try
        free(image_read(file).pixels);
    zcx_catch(image_error)
        return true;
    return false;
}

int main(void)
{
    static unsigned char bytes[1 << 16];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    size_t truncated_count = 0, corrupt_count = 0;
    for (size_t i = 0; i < size; i++) {
        truncated_count += is_rejected(bytes, i);
        bytes[i] ^= 0x11;
        corrupt_count += is_rejected(bytes, size);
        bytes[i] ^= 0x11;
    }
    printf("whole: %s\n", is_rejected(bytes, size) ? "rejected" : "read");
    printf("truncated: %s rejected\n", truncated_count == size ? "all" : "not all");
    /* JPEG has no checksum, so some corrupt files are just other images. */
    printf("corrupt: %s rejected\n", corrupt_count > size / 10 ? "many" : "few");
    return 0;
}
/* Output:
whole: read
truncated: all rejected
corrupt: many rejected
*/
