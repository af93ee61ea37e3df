#include "gen/driver/runtime_use.h"
#include "tests/support/shell.h"

TestSuite(runtime_use, .init = enter_temporary_directory, .fini = remove_temporary_directory);

Test(runtime_use, a_directory_in_the_loaders_cache_needs_no_run_path)
{
    /* With -r, ldconfig takes this directory for the root, and reads and writes nothing outside. */
    run_checked("mkdir -p etc opt/zcx/lib && cp \"$BUILD/lib/libzcx.so.0\" opt/zcx/lib && "
                "echo /opt/zcx/lib >etc/ld.so.conf && /sbin/ldconfig -X -r .");
    cr_assert(is_searched_by_loader("/opt/zcx/lib", "etc/ld.so.cache"));
    cr_assert(!is_searched_by_loader("/zcx/lib", "etc/ld.so.cache"));
    cr_assert(!is_searched_by_loader("/opt/zcx/lib", "etc/missing"));
    cr_assert(is_searched_by_loader("/usr/lib", "etc/missing"));
}
