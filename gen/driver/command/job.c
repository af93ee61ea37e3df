#include "gen/driver/command/job.h"

#include "gen/lowering/objc_compat/rename.h"

void job_restore_names(char *text, size_t length, const void *job)
{
    rename_words(((const Job *)job)->lowering->renamed, text, length, RENAME_BACK);
}
