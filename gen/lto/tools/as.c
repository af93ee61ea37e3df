/* `as`, which gcc finds before the real one. At a link, gcc runs it on the code of each partition.
 */
#include <unistd.h>

#include "gen/lto/format/environment.h"
#include "gen/lto/link_time_tables.h"

/* gcc passes "-o OBJECT" and then the input, which it omits with -pipe. */
static bool has_input_argument(int argc, char **argv)
{
    return argc > 2 && !g_str_equal(argv[argc - 2], "-o");
}

int main(int argc, char **argv)
{
    g_autofree char *metadata_path = get_link_file_path(METADATA_FILE);
    /* Without it, the input is a source on the link's command line, or the link has no annotated
     * IR. */
    if (g_file_test(metadata_path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GString) lines = read_input(metadata_path);
        g_auto(LinkMetadata) metadata = read_link_metadata(lines);
        const char *path = has_input_argument(argc, argv) ? g_steal_pointer(&argv[argc - 1]) : "-";
        dup2(rewrite_assembly_file(path, &metadata), STDIN_FILENO);
    }
    process_exec(create_assembler_command((const char *const *)argv + 1));
}
