/* libelf reads zstd only from 0.189 on, and only if it was built to, so both libraries are called
 * directly. */
#include "gen/inspector/elf/compression.h"

#include <zlib.h>
#include <zstd.h>

/* ELFCOMPRESS_ZSTD, which <elf.h> has from glibc 2.37 on. */
constexpr uint32_t COMPRESSION_ZSTD = 2;

/* zstd's limit, which is above zlib's: four bytes encode a run of 128 KiB. */
constexpr uint64_t MAX_COMPRESSION_RATIO = 1 << 15;

static bool decompress_bytes(Elf64_Chdr header, const uint8_t *input, size_t input_size,
                             uint8_t *output)
{
    if (header.ch_type == COMPRESSION_ZSTD)
        return ZSTD_decompress(output, header.ch_size, input, input_size) == header.ch_size;
    uLongf output_size = header.ch_size;
    return header.ch_type == ELFCOMPRESS_ZLIB &&
           uncompress(output, &output_size, input, input_size) == Z_OK &&
           output_size == header.ch_size;
}

bool image_decompress_section(const Image *image, Section *section)
{
    if (!(section->header.sh_flags & SHF_COMPRESSED))
        return true;
    Elf64_Chdr header;
    if (section->header.sh_flags & SHF_ALLOC ||
        !section_read_entry(section, 0, &header, sizeof header) ||
        header.ch_size / MAX_COMPRESSION_RATIO >= section->size)
        return false;
    uint8_t *bytes = g_try_malloc(header.ch_size + 1);
    g_ptr_array_add(image->buffers, bytes);
    if (!bytes || !decompress_bytes(header, section->stored + sizeof header,
                                    section->size - sizeof header, bytes))
        return false;
    section->stored = section->bytes = bytes;
    section->size = header.ch_size;
    section->header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
    return true;
}
