/*   file    = magic, version, stamp, [checksum], directory, flag, record...
 *   record  = tag, length, data
 *   string  = length, text
 *
 * Each item but a text is a 32-bit word. Since the format of GCC 12, which has the checksum, a
 * length counts bytes. Before it, as clang writes it, a length counts words. */
#include "gen/driver/coverage_notes.h"

#include <stdint.h>
#include <string.h>

enum {
    NOTES_MAGIC = 0x67636e6f,
    TAG_FUNCTION = 0x01000000,
    TAG_BLOCKS = 0x01410000,
    TAG_ARCS = 0x01430000,
    EXIT_BLOCK = 1,
};
constexpr size_t WORD_SIZE = 4;

static uint32_t read_word(const GString *notes, size_t offset)
{
    uint32_t word = 0;
    if (offset + WORD_SIZE <= notes->len)
        memcpy(&word, notes->str + offset, WORD_SIZE);
    return word;
}

/* gcov takes a function's last block for its exit, which it was before GCC 4.8, and so counts a
 * line twice if the last block lies in the middle of it. The compiler puts handlers last. */
static void append_block_after_handler(GString *notes, size_t arcs, size_t block_count_offset)
{
    uint32_t block_count = read_word(notes, block_count_offset);
    if (read_word(notes, arcs) != block_count - 1 ||
        read_word(notes, arcs + WORD_SIZE) == EXIT_BLOCK)
        return;
    block_count++;
    memcpy(notes->str + block_count_offset, &block_count, WORD_SIZE);
}

static void correct_records(const Job *job, GString *notes)
{
    uint32_t version = read_word(notes, WORD_SIZE);
    bool counts_bytes = version >= ('B' << 24 | '2' << 16);
    size_t unit = counts_bytes ? 1 : WORD_SIZE, offset = (counts_bytes ? 4 : 3) * WORD_SIZE;
    offset += read_word(notes, offset) * unit + 2 * WORD_SIZE;
    for (size_t block_count_offset = 0; offset + 2 * WORD_SIZE <= notes->len;) {
        uint32_t tag = read_word(notes, offset);
        size_t data = offset + 2 * WORD_SIZE, size = read_word(notes, offset + WORD_SIZE) * unit;
        offset = data + size;
        if (offset > notes->len)
            return;
        /* An identifier and two checksums precede the name. */
        size_t name = data + 4 * WORD_SIZE;
        if (tag == TAG_FUNCTION && name < offset)
            job_restore_names(notes->str + name, strnlen(notes->str + name, offset - name), job);
        else if (tag == TAG_BLOCKS && size == WORD_SIZE)
            block_count_offset = data;
        else if (tag == TAG_ARCS && block_count_offset && counts_bytes)
            append_block_after_handler(notes, data, block_count_offset);
    }
}

void correct_coverage_notes(const Job *job)
{
    if (!command_find(job->command, "--coverage -coverage -ftest-coverage"))
        return;
    const Argument *option = command_find(job->command, "-fprofile-note=*");
    const char *path =
        option ? strchr(option->text, '=') + 1 : command_format(job->command, "%s.gcno", job->stem);
    g_autoptr(GString) notes =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? read_input(path) : nullptr;
    if (!notes || read_word(notes, 0) != NOTES_MAGIC)
        return;
    correct_records(job, notes);
    write_output(path, notes);
}
