/* Corrects the .gcno file that the compiler writes for a lowered text. */
#ifndef ZCX_COVERAGE_NOTES_H
#define ZCX_COVERAGE_NOTES_H

#include "gen/driver/command/job.h"

/* Does nothing unless the job's options ask for that file. */
void correct_coverage_notes(const Job *job);

#endif
