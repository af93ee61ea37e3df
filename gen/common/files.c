#include "gen/common/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/common/fatal_error.h"

void write_all(int descriptor, const char *text, size_t length, const char *name)
{
    while (length) {
        ssize_t written = write(descriptor, text, length);
        if (written < 0)
            exit_with_error("cannot write %s: %s", name, g_strerror(errno));
        text += written;
        length -= (size_t)written;
    }
}

MemoryFile memory_file_new(const char *text, size_t length)
{
    MemoryFile file = memfd_create("zcx-cc", 0);
    if (file < 0)
        exit_with_error("cannot create a file in memory: %s", g_strerror(errno));
    write_all(file, text, length, "a file in memory");
    lseek(file, 0, SEEK_SET);
    return file;
}

GString *read_to_end(int descriptor, const char *name)
{
    GString *text = g_string_new(nullptr);
    char chunk[1 << 16];
    for (ssize_t length; (length = read(descriptor, chunk, sizeof chunk));) {
        if (length < 0)
            exit_with_error("cannot read %s: %s", name, g_strerror(errno));
        g_string_append_len(text, chunk, length);
    }
    return text;
}

GString *memory_file_read_and_close(MemoryFile file)
{
    lseek(file, 0, SEEK_SET);
    GString *text = read_to_end(file, "a file in memory");
    close(file);
    return text;
}

void write_stderr(const GString *text)
{
    (void)fwrite(text->str, 1, text->len, stderr);
}

void write_output(const char *path, const GString *text)
{
    struct stat status;
    bool is_special =
        g_str_equal(path, "-") || (lstat(path, &status) == 0 && !S_ISREG(status.st_mode));
    const char *temporary_path = is_special ? path : create_temporary_file(path);
    int descriptor = g_str_equal(path, "-")
                         ? dup(STDOUT_FILENO)
                         : open(temporary_path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (descriptor >= 0)
        write_all(descriptor, text->str, text->len, path);
    if (descriptor < 0 || close(descriptor) != 0 ||
        (!is_special && rename(temporary_path, path) != 0))
        exit_with_error("cannot write %s: %s", path, g_strerror(errno));
}

Streams create_text_streams(const GString *text)
{
    return (Streams){memory_file_new(text->str, text->len), memory_file_new(nullptr, 0),
                     memory_file_new(nullptr, 0)};
}

GString *read_input(const char *path)
{
    int descriptor = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (descriptor < 0)
        exit_with_error("cannot read %s: %s", path, g_strerror(errno));
    lseek(descriptor, 0, SEEK_SET);
    return memory_file_read_and_close(descriptor);
}
