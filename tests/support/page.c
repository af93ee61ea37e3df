#include "tests/support/page.h"

#include "tests/support/shell.h"

void extract_page_files(const char *page)
{
    run_checked("awk '/^```/ { file = /sh$/ ? \"commands.sh\" : \"\"; next } "
                "$2 == \"----\" && $4 == \"----\" { file = $3; next } "
                "file { print > file }' \"$SOURCE/docs/%s\"",
                page);
}
