/* Reads the XML property list that clang writes for -diagnostic-log-file. */
#ifndef ZCX_CLANG_LOG_H
#define ZCX_CLANG_LOG_H

#include "gen/driver/diagnostics/report.h"

/* Adds the log's diagnostics to `report`, and removes the log from `output`. */
void extract_clang_log(Report *report, GString *output);

#endif
